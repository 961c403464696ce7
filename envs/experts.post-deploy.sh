#!/bin/sh
# AgileRL's metadata stops at Python 3.13, and a conda spec cannot give pip this option.
python -m pip install --ignore-requires-python agilerl==2.58.0 peft==0.22.0 transformers==5.27.1
