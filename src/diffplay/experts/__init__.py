"""Experts. A trainer is a module with `Settings` and `train(game, settings, device)`, which yields checkpoints."""
