"""What a rehearsal finds, and each job's cost from that. Times are in seconds."""

from dataclasses import dataclass, field
from math import ceil
from typing import NamedTuple

from diffplay.config import Config
from diffplay.plan import Job, Plan

ROW_BYTES, REPORT_BYTES, LOGS_BYTES = 90, 150_000, 20_000
# What is not rehearsed, in units of the time that a job takes to start.
UNREHEARSED = {"rallies": 2, "rallynet": 60, "vault": 100, "shuttleset": 10, "acting_cost": 2.5, "watch": 3}
MATCH, RALLYNET = 25, 0.15  # a badminton match: the decisions of so many episodes of Push, and its opponent's time


class Playing(NamedTuple):
    batch: float = 0  # whatever its size
    episode: float = 0  # on top of that
    at_once: int = 1  # episodes

    def seconds(self, episodes: float) -> float:
        return ceil(episodes / self.at_once) * self.batch + episodes * self.episode


class Learning(NamedTuple):
    training: float
    acting: Playing
    model_bytes: int


@dataclass
class Rates:
    start_up: float
    scenarios: int
    experts: float = 0  # their training, without their ranking
    encoder: float = 0
    builtin: Playing = Playing()  # noqa: RUF009 - it is immutable
    backend: Playing = Playing()  # noqa: RUF009
    methods: dict[str, Learning] = field(default_factory=dict)
    experts_bytes: int = 0
    demos_bytes: int = 0
    memory_mb: int = 0  # of its largest job


class Cost(NamedTuple):
    seconds: float
    disk_bytes: float


def plays(job: Job) -> int:
    """How many times it plays its episodes."""
    words = job.params["experts"] or []
    opponents = job.params["opponents"] or (words[words.index("--opponents") + 1 :] if "--opponents" in words else [""])
    each = {"controls": 8, "anchors": 2, "match_anchors": 3, "ladder": 10}.get(job.rule, 1)
    return len(opponents) * len(job.params["variants"] or [""]) * each


def work(job: Job, config: Config, rates: Rates) -> Cost:
    sizes, episodes = config.sizes[job.game or ""], int(job.params["episodes"] or 0)
    learning = rates.methods.get(job.method or "", Learning(0, Playing(), 0))
    share = job.fewer_demos / sizes.demos or 1
    match job.rule:
        case "experts":
            chosen = sizes.settings[sizes.expert]
            ranking = 4 * (chosen["checkpoints"] + 1) * rates.builtin.seconds(chosen["ranking_episodes"])
            return Cost(rates.experts + ranking * (rates.scenarios == 1), rates.experts_bytes)
        case "demos" | "replay":
            return Cost((2 if job.rule == "replay" else 1) * rates.builtin.seconds(episodes), rates.demos_bytes)
        case "own_demos" | "fewer" | "player":
            return Cost(0, share * rates.demos_bytes)
        case "encoder":
            return Cost(rates.encoder, 0)
        case "train" | "training_cost":
            by_epochs = sizes.settings[job.method or ""]["train"]["unit"] == "epochs"
            return Cost(learning.training * (share if by_epochs else 1), learning.model_bytes * (job.rule == "train"))
        case "matches" | "matches_by_class" | "match_anchors":
            one = learning.acting.seconds(MATCH * episodes) + RALLYNET * episodes * rates.start_up
            return Cost(plays(job) * one, plays(job) * episodes * 100 * ROW_BYTES)
        case _ if episodes:
            episodes *= rates.scenarios
            one = rates.backend.seconds(episodes) + learning.acting.seconds(episodes)
            return Cost(plays(job) * one, plays(job) * episodes * ROW_BYTES)
    return Cost(0, 0)


def cost(job: Job, config: Config, by_game: dict[str, Rates]) -> Cost:
    start_up = min((rates.start_up for rates in by_game.values()), default=2)
    seconds, size = work(job, config, by_game[job.game]) if job.game else (0, REPORT_BYTES)
    return Cost(seconds + start_up * UNREHEARSED.get(job.rule, 1), size + LOGS_BYTES)


def at_once(plan: Plan, memory_mb: int) -> int:
    return max(1, min(plan.cores, plan.limits.get("gpu", plan.cores), plan.limits["mem_mb"] // memory_mb))


def wall_time(jobs: list[Job], seconds: list[float], together: int) -> float:
    """A game's experts, then its longest training, bound the time however many cores there are."""
    longest: dict[tuple[str | None, str], float] = {}
    for job, each in zip(jobs, seconds, strict=True):
        longest[job.game, job.rule] = max(each, longest.get((job.game, job.rule), 0))
    chain = ("experts", "rallynet", "demos", "replay", "encoder", "train", "evaluate", "matches")
    path = max((sum(longest.get((game, rule), 0) for rule in chain) for game, _ in longest), default=0)
    alone = sum(each for job, each in zip(jobs, seconds, strict=True) if job.threads >= together)
    return max(path, alone + (sum(seconds) - alone) / together)


def duration(seconds: float) -> str:
    hours, minutes = divmod(round(seconds / 60), 60)
    if seconds < 90:
        return f"{seconds:.0f} s"
    return f"{hours / 24:.1f} days" if hours >= 48 else f"{hours} h {minutes} min" if hours else f"{minutes} min"
