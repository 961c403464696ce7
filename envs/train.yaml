channels:
  - conda-forge
dependencies:
  - python=3.14
  - pip
  - pip:
      - h5py==3.16.0
      - numpy==2.5.5
      - pydantic==2.14.4
      - torch==2.16.0
      - tqdm==4.70.2
