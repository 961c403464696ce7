"""The game and the opponents that a player is to meet."""

from pathlib import Path
from typing import Any, NamedTuple

from diffplay.errors import UserError
from diffplay.experts.ladder import Ladder
from diffplay.games import Backend, make_game
from diffplay.games.base import Game
from diffplay.rollout import Policy


class Arena(NamedTuple):
    game: Game
    opponents: dict[str, Policy]  # none where the player has every seat
    ladder: Ladder | None


def open_arena(
    about: dict[str, Any], experts: Path | None, rungs: list[str], backend: Backend, rules: dict[str, Any], device: str
) -> Arena:
    """`about` has the player's `game` and `rules`. The experts' rules replace those, and `rules` are laid over them."""
    ladder = Ladder.load(experts) if experts else None
    if ladder and ladder.game != about["game"]:
        raise UserError(f"the experts play {ladder.game}, not {about['game']}")
    game = make_game(about["game"], backend, (ladder.rules if ladder else about["rules"]) | rules)
    if not game.needs_opponents:
        return Arena(game, {}, ladder)
    if not ladder:
        raise UserError(f"{game.name} needs opponents: give --experts")
    return Arena(game, ladder.policies(rungs, device), ladder)
