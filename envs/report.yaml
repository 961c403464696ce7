channels:
  - conda-forge
dependencies:
  - python=3.11
  - pip
  - pip:
      - matplotlib==3.11.2
      - numpy==2.4.6
      - pandas==3.1.2
      - scipy==1.17.1
