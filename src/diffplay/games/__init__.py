"""The catalogue of games. A game's module is imported only when the game is made."""

from dataclasses import dataclass
from importlib import import_module
from typing import Literal

from diffplay.errors import require_known
from diffplay.games.base import Game

Backend = Literal["builtin", "pettingzoo"]
RUNGS = ("expert", "medium", "weak")


@dataclass(frozen=True)
class Entry:
    title: str
    family: str  # the module in this package whose `make(name, backend)` builds it
    experts: tuple[str, ...]  # the modules in diffplay.experts that can play it
    opponents: tuple[str, ...] = RUNGS  # its rows in Table 1


GAMES = {
    "push": Entry("Push", "mpe", ("ppo", "maddpg")),
    "tag": Entry("Tag", "mpe", ("ppo", "maddpg")),
    "spread": Entry("Spread", "mpe", ("ppo", "maddpg")),
    "reference": Entry("Reference", "mpe", ("ppo", "maddpg")),
    "connect4": Entry("Connect4", "connect4", ("dqn", "ppo")),
    "holdem": Entry("Hold'em", "holdem", ("nfsp", "ppo")),
    "tennis": Entry("Tennis", "atari", ("atari_script", "ppo"), RUNGS[:2]),
    "boxing": Entry("Boxing", "atari", ("atari_script", "ppo"), RUNGS[:2]),
}


def game_module(name: str) -> str:
    require_known("game", name, GAMES)
    return f"diffplay.games.{GAMES[name].family}"


def make_game(name: str, backend: Backend = "builtin") -> Game:
    game: Game = import_module(game_module(name)).make(name, backend)
    game.name = name
    return game
