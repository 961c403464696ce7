"""A training run's own play, from its first episodes to its last, as a Replay."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from diffplay.data.episodes import Episodes, joined
from diffplay.experts.ladder import Ladder
from diffplay.games.base import Game
from diffplay.rollout import Policy, play, record
from diffplay.seeding import stream


class History:
    """Each checkpoint plays for the stretch of training that led to it.

    The episodes are played once to learn their returns, and again from the same seeds to record those that are kept.
    """

    def __init__(self, game: Game, ladder: Ladder, episodes: int, device: str) -> None:
        self.game, self.ladder, self.device = game, ladder, device
        trained = np.array([checkpoint.trained for checkpoint in ladder.checkpoints])
        self.ends = (episodes * trained) // trained[-1]
        played = [play(game, *stretch) for stretch in self.stretches()]
        self.returns = np.concatenate([each.returns[game.primary] for each in played])
        self.facts = joined([each.facts for each in played])

    def stretches(self) -> Iterator[tuple[dict[str, Policy], int, np.random.Generator]]:
        for number, count in enumerate(np.diff(self.ends, prepend=0).tolist()):
            if count:
                policy = self.ladder.checkpoints[number].policy(self.device)
                yield dict.fromkeys(self.game.agents, policy), count, stream("replay", number)

    def read(self, keep: np.ndarray) -> Episodes:
        masks = np.split(keep, np.unique(self.ends[self.ends > 0])[:-1])
        parts = [record(self.game, *each).where(mask) for each, mask in zip(self.stretches(), masks, strict=True)]
        origin = {"policy": f"a {self.ladder.trainer.upper()} training run", "engine": self.game.engine}
        return replace(Episodes.join(parts), origin=origin, rules=self.ladder.rules)
