"""Film one episode of a model, or of an expert, as a GIF or an MP4."""

import logging
from dataclasses import replace
from pathlib import Path

from diffplay import torch_files
from diffplay.errors import UserError
from diffplay.evaluation.scores import scores
from diffplay.experts.ladder import Ladder
from diffplay.games import GAMES, game_module, make_game
from diffplay.games.seats import AlternatingSeats
from diffplay.model import Model
from diffplay.report import battle, film, rally
from diffplay.report.figures import animation_writer
from diffplay.rollout import Policy, RandomPolicy, record, versus
from diffplay.seeding import stream

log = logging.getLogger(__name__)
RALLIES = 8  # of which one is drawn


def experts_beside(model: Path) -> Path | None:
    """Where the workflow keeps them: in the game's folder, of which the model's may be a variant, such as push-n50."""
    folder = model.resolve().parent.parent.parent  # above <method>/seed<k>/
    parts = folder.name.split("-")
    places = (folder.parent / "-".join(parts[:count]) / "experts.pt" for count in range(len(parts), 0, -1))
    return next(filter(Path.exists, places), None)


def seated(ladder: Ladder | None, name: str | None, device: str, other_than: str = "") -> tuple[str, Policy]:
    """The player of this name, or else the strongest that there is."""
    if name == "random" or (ladder is None and name is None):
        return "random", RandomPolicy()
    if ladder is None:
        raise UserError(f"{name} is one of the experts: give --experts")
    rungs = [each.rung for each in ladder.checkpoints if each.rung and each.rung != other_than]
    name = name or ("expert" if "expert" in rungs else rungs[0])
    return name, ladder.policy(name, device)


def run(
    file: Path, experts: Path | None, player: str | None, opponent: str | None, seed: int, device: str, out: Path
) -> None:
    animation_writer(out, 1)  # so that a format that cannot be written is refused first
    holds_experts = torch_files.load(file)["holds"] == "experts"
    experts = file if holds_experts else experts or experts_beside(file)
    ladder = Ladder.load(experts) if experts else None
    if ladder and holds_experts:
        name, policy = seated(ladder, player, device)
        played_in, label, rules = ladder.game, name, ladder.rules
        name = "RallyNet" if played_in == "badminton" and name != "random" else name
    else:
        policy = model = Model.load(file, device)
        name, played_in, label = model.about["method"], model.about["game"], model.about["origin"].get("label", "")
        rules = ladder.rules if ladder else model.about["rules"]
        if ladder and ladder.game != played_in:
            raise UserError(f"the experts play {ladder.game}, not {played_in}")
    game_module(played_in)  # refuses a game that is not known
    group, rng = GAMES[played_in].group, stream("watching", seed)
    rival, others = seated(ladder, opponent, device, other_than=label if group == "badminton" else "")
    if group == "ladder":  # the real game draws itself
        game = make_game(played_in, GAMES[played_in].real, {"render_mode": "rgb_array"})
        (score,) = scores(game, policy, others, 1, rng)
        seat = "in the first seat" if isinstance(game, AlternatingSeats) else f"as {game.primary}"
        film.animate(game.film, game.fps, name, f"{seat}, with {rival} others. Score {score:.1f}.", out)
    else:
        game = make_game(played_in, rules=rules)
        played = record(game, versus(game, policy, others), RALLIES if group == "badminton" else 1, rng)
        origin = {"policy": name, "imitates": {"label": label}, "opponent": rival, "engine": game.engine}
        (rally if group == "badminton" else battle).animate(replace(played, origin=origin), "", out)
    log.info("wrote %s", out)
