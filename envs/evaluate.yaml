channels:
  - conda-forge
dependencies:
  - python=3.11
  - pip
  - pip:
      - ale-py==0.12.1
      - gymnasium==1.4.0
      - h5py==3.16.0
      - mpe2==1.2.0
      - multi-agent-ale-py==0.1.12
      - numba==0.68.1
      - numpy==2.4.6
      - pettingzoo==1.26.1
      - pydantic==2.14.4
      - rlcard==1.2.0
      - scipy==1.17.1
      - SuperSuit==3.11.0
      - tinyscaler==1.2.8
      - torch==2.13.0
