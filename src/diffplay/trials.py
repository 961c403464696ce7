"""Tuning: every method gets the same trials, each a multiple of its own length of training and learning rate."""

from typing import Any

from diffplay.settings import Checked, Positive, Training

SEED = 100  # trains and plays the trials. No table can have it, since `seeds` is at most this and they count from 0


def trainings(settings: dict[str, Any]) -> dict[str, dict[str, Any]]:
    """Those of a method's filled-in settings that are a run of the training loop."""
    keys = Training.model_fields.keys()
    return {name: each for name, each in settings.items() if isinstance(each, dict) and each.keys() == keys}


class Trial(Checked):
    length: Positive = 1
    lr: Positive = 1

    def changes(self, settings: dict[str, Any], held: tuple[str, ...]) -> dict[str, Any]:
        """To each of a method's trainings, but for those that are `held`."""
        return {
            name: {"length": max(1, round(self.length * each["length"])), "lr": float(f"{self.lr * each['lr']:.3g}")}
            for name, each in trainings(settings).items()
            if name not in held
        }


USUAL = [Trial(length=1 / 3), Trial(), Trial(lr=1 / 3), Trial(length=3, lr=1 / 2)]


def trial_name(method: str, number: int) -> str:
    return f"{method}-trial{number}"
