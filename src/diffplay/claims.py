"""A claim as data: what is compared with what, and how large an effect matters. docs/claims.md describes it."""

import re
from contextlib import suppress
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import BeforeValidator, Field

from diffplay.errors import UserError, require_known
from diffplay.settings import Checked, Positive, checked


class Data(NamedTuple):
    keys: tuple[str, ...]
    measures: tuple[str, ...]
    usual: dict[str, list[str]]  # for keys whose values it makes no sense to average


SCORES = ("normalized", "papers")
DATA = {
    "scores": Data(("game", "opponent", "method"), SCORES, {}),
    "ablations": Data(("game", "method", "demos"), SCORES, {"demos": ["all"]}),
    "guidance": Data(("game", "weight", "mix"), SCORES, {"mix": ["unconditional"]}),
    "controls": Data(("game", "opponent", "control"), SCORES, {}),
    "costs": Data(("game", "method"), ("log_speed",), {}),
    "matches": Data(("player", "opponent", "method", "rule"), ("win_rate", "likeness"), {"rule": ["situation"]}),
    "battles": Data(("game", "data", "execution", "teams", "method"), ("win_rate",), {"teams": ["all"]}),
}


def as_text(value: Any) -> str:
    """The same for 1, 1.0 and "1", and in any letter case."""
    with suppress(ValueError):
        return f"{float(str(value)):g}"
    return str(value).strip().lower()


def as_texts(given: Any) -> list[str]:
    return [as_text(each) for each in (given if isinstance(given, list) else str(given).split(","))]


Texts = Annotated[list[str], BeforeValidator(as_texts)]
Choice = dict[str, Annotated[Texts, Field(min_length=1)]]  # by key, its values
Prose = Annotated[str, BeforeValidator(lambda given: " ".join(str("" if given is None else given).split()))]
AsKeyword = BeforeValidator(lambda given: "_".join(str(given).lower().split()))
Relation = Literal["beats", "equals", "keeps_up_with"]


class Comparison(Checked):
    a: Choice  # each combination of the values in `a` and `b` is a test of its own
    relation: Annotated[Relation, AsKeyword] = "beats"
    b: Choice
    margin: Positive  # the smallest effect that matters
    data: Annotated[str, AsKeyword] = "scores"
    measure: Annotated[str, AsKeyword] = ""  # by default, the data's first
    where: Choice = Field(default_factory=dict)  # the rows to average over, all of which must have been built
    each: Texts = Field(default_factory=list)  # keys whose values are tested apart, and not averaged
    less: Choice = Field(default_factory=dict)  # the same difference there is subtracted
    title: Prose = ""  # words to add to each test's description


class Claim(Checked):
    claim: Prose
    comparisons: Annotated[list[Comparison], Field(min_length=1)]
    published: Prose = ""
    shown_in: str = ""  # the target beside which the report repeats it
    needs: Annotated[Literal["all", "most"], AsKeyword] = "all"  # of the tests, or of the rows that `each` sets apart
    under: Annotated[Choice, Field(max_length=1)] = Field(default_factory=dict)  # readings, which must agree


def read_claim(name: str, given: Any) -> Claim:
    where = f"claims.{name}"
    listed = given.get("comparisons") if isinstance(given, dict) else None
    for each in listed if isinstance(listed, list) else []:
        checked(Comparison, each, f"{where}.comparisons")  # so that a fault is named down to its key
    claim = checked(Claim, given, where)
    for each in claim.comparisons:
        require_known(f"data in {where}:", each.data, DATA)
        data = DATA[each.data]
        require_known(f"measure in {where}:", each.measure or data.measures[0], data.measures)
        for key in (*each.a, *each.b, *each.where, *each.less, *claim.under):
            require_known(f"key of {each.data} in {where}:", key, data.keys)
        for key in each.each:
            free = [key for key in data.keys if key not in each.a | each.b | each.less]
            require_known(f"key in {where}.each:", key, free)
    return claim


def own_claims(given: dict[Any, Any]) -> dict[str, Claim]:
    for name in map(str, given):
        if re.fullmatch(r"[dh]\d+", name, re.IGNORECASE):
            raise UserError(f"claims.{name}: names like that are kept for the papers' claims")
        if not re.fullmatch(r"\w[\w.-]*", name):
            raise UserError(f'"{name}" cannot name a claim: use letters, digits, ".", "_" and "-"')
    return {str(name): read_claim(name, each) for name, each in given.items()}
