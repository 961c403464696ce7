"""Badminton matches: the best of three games to 21, by two clear points, and to 30 at most."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from diffplay.errors import UserError
from diffplay.games.base import Game
from diffplay.rollout import Policy, play, versus

AT_ONCE = 500  # rallies
MOST_RALLIES = 2000  # in a match; only unfinished ones, which are played again, take it past 177
Rally = dict[str, Any]


def score_match(served: list[Iterator[Rally]], server: int) -> list[Rally]:
    """Takes each rally from the side whose service it is: the player's, then the opponent's. Its winner serves next."""
    rallies: list[Rally] = []
    games, points = [0, 0], [0, 0]
    while max(games) < 2:
        rallies.append(next(served[server]))
        if len(rallies) > MOST_RALLIES:
            raise UserError(f"a match has no winner after {MOST_RALLIES} rallies, since hardly any of them ends")
        if rallies[-1]["result"]:
            server = int(rallies[-1]["result"] < 0)
            points[server] += 1
            if points[server] == 30 or (points[server] >= 21 and points[server] - points[1 - server] >= 2):
                games[server] += 1
                points = [0, 0]
    return [rally | {"match_won": games[0] == 2} for rally in rallies]


def play_matches(
    game: Game, player: Policy, opponent: Policy, matches: int, rng: np.random.Generator
) -> dict[str, Any]:
    """Columns with a value for each rally. A rally depends only on who serves, so they are played ahead in batches."""

    def served_by(side: int, rng: np.random.Generator) -> Iterator[Rally]:
        while True:
            returns, facts = play(game, versus(game, player, opponent), np.full(AT_ONCE, side), rng)
            columns = {"result": returns[game.primary]} | facts
            yield from (dict(zip(columns, values, strict=True)) for values in zip(*columns.values(), strict=True))

    served = [served_by(side, own) for side, own in enumerate(rng.spawn(2))]
    rallies = [rally | {"match": match} for match in range(matches) for rally in score_match(served, match % 2)]
    return {name: np.array([rally[name] for rally in rallies]) for name in rallies[0]}
