VERSION := $(shell cat .python-version)
PYTHON ?= python$(VERSION)
# Extra arguments for pip, such as another index from which to take a CPU-only torch.
PIP_ARGS ?=

SHELL := bash
INSTALLED := .venv/.installed
export PATH := $(CURDIR)/.venv/bin:$(PATH)

.PHONY: table1 test

table1: $(INSTALLED)
	@echo "Building Table 1. From nothing, at the default scale, this takes 20 to 60 minutes on two cores."
	@set -o pipefail; .venv/bin/snakemake results/table1.csv --quiet rules host reason 2>&1 \
		| grep --line-buffered -vE '^(Select jobs|Execute [0-9]|Finished jobid|\[.*\]$$)'
	@cat results/table1.md

test: $(INSTALLED)
	.venv/bin/python -m pytest --numprocesses auto --maxprocesses 4

# AgileRL is pure Python and passes our tests, but its metadata stops at 3.13: hence --ignore-requires-python.
$(INSTALLED): requirements.txt pyproject.toml .python-version
	@echo "Installing into .venv. This takes a few minutes and several gigabytes."
	@$(PYTHON) --version | grep -F 'Python $(VERSION).' || { echo 'diffplay needs Python $(VERSION): make PYTHON=/path/to/it'; exit 1; }
	test -x .venv/bin/pip$(VERSION) || $(PYTHON) -m venv --clear .venv
	.venv/bin/python -m pip install --quiet --ignore-requires-python $(PIP_ARGS) --requirement requirements.txt
	.venv/bin/python -m pip install --quiet --no-deps --no-build-isolation --editable .
	@touch $@
