# For `backend: starcraft`. No rule uses it: build it once, and name its python in the config (docs/battles.md).
name: smacv2
channels:
  - conda-forge
dependencies:
  - python=3.10  # smacv2 needs an old protobuf, and pysc2 does not import whole on 3.11
  - git
  - pip
  - pip:
      - pysc2==4.0.0
      - git+https://github.com/oxwhirl/smacv2.git@577ab5a2cff2391f8df582da5731ea9cd6adf3c6
