"""From paired differences, one for each seed, to verdicts."""

from collections.abc import Sequence
from typing import NamedTuple

from numpy.typing import ArrayLike

from diffplay.claims import Relation
from diffplay.evaluation.statistics import ALPHA, Estimate, estimate

CONTRADICTED, INCONCLUSIVE, REPRODUCED = WORST_FIRST = ("contradicted", "inconclusive", "reproduced")


class Question(NamedTuple):
    differences: ArrayLike
    relation: Relation
    margin: float


def verdict(test: Question, found: Estimate) -> str:
    low, high, margin = found.ci_low, found.ci_high, test.margin
    against, holds = {
        "beats": (high < margin, low > 0),
        "equals": (high < -margin or low > margin, -margin < low and high < margin),
        "keeps_up_with": (high < -margin, low > -margin),
    }[test.relation]
    return CONTRADICTED if against else REPRODUCED if holds else INCONCLUSIVE


def holm(tests: Sequence[Question]) -> list[tuple[Estimate, str]]:
    """Holm's correction: the tests that are still open share the 5%, so each that is decided narrows the others."""
    found: dict[int, tuple[Estimate, str]] = {}
    undecided, before = list(range(len(tests))), 0
    while len(undecided) not in (0, before):
        before = len(undecided)
        for number in undecided:
            value = estimate(tests[number].differences, ALPHA / before)
            found[number] = value, verdict(tests[number], value)
        undecided = [number for number in undecided if found[number][1] == INCONCLUSIVE]
    return list(found.values())
