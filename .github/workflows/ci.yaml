name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with: {python-version-file: .python-version, cache: pip}
      - run: .ci/run

  one-rule:
    name: Rerun one rule from cached upstream results
    runs-on: ubuntu-latest
    timeout-minutes: 30
    env:
      TINY: --configfile tests/tiny.yaml --config games=push
      MODEL: results/quick/push/ddgil/seed0/model.pt
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with: {python-version-file: .python-version, cache: pip}
      - run: make .venv/.installed && echo "$PWD/.venv/bin" >> "$GITHUB_PATH"
      - uses: actions/cache@v4
        with:
          # Snakemake keeps each job's settings and code in .snakemake/, so the two folders go together.
          path: |
            results
            .snakemake
          key: upstream-${{ hashFiles('requirements.txt') }}-${{ github.sha }}
          restore-keys: upstream-${{ hashFiles('requirements.txt') }}-
      - name: Build whatever the cache lacks, or this commit has outdated
        run: snakemake results/quick/push/encoder.pt ${{ env.TINY }}
      - name: Train, and run no other rule
        run: snakemake "$MODEL" --force --allowed-rules train ${{ env.TINY }} && diffplay inspect "$MODEL"
