channels:
  - conda-forge
dependencies:
  - python=3.14
  - pip
  - pip:
      - h5py==3.16.0
      - jinja2==3.1.6
      - markdown-it-py==4.4.0
      - matplotlib==3.11.2
      - numpy==2.5.5
      - pandas==3.1.2
      - pydantic==2.14.4
      - pyyaml==6.0.5
      - scipy==1.18.1
      - tqdm==4.70.2
