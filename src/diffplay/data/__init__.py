"""Demonstrations: the container, its file, and the tensors that methods train on."""
