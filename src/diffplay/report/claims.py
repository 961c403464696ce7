"""The verdict on each claim, from the decision rules in claims.yaml and the user's own."""

from collections.abc import Iterator
from importlib.resources import files
from itertools import product
from pathlib import Path
from typing import Any

import pandas as pd
import yaml

from diffplay.claims import DATA, Choice, Claim, Comparison, own_claims, read_claim
from diffplay.evaluation.statistics import Estimate
from diffplay.evaluation.verdicts import CONTRADICTED, INCONCLUSIVE, REPRODUCED, WORST_FIRST, Question, holm, verdict
from diffplay.report.evidence import read_evidence
from diffplay.report.layout import Grid, number, save_table, title

Evidence = dict[str, pd.DataFrame]
COLUMNS = ["id", "claim", "published", "estimate", "ci_low", "ci_high", "verdict", "scale"]
COLUMNS += ["test", "measure", "margin", "seeds", "rows", "shown_in"]
VERBS = {"beats": "beat", "equals": "equal", "keeps_up_with": "keep up with"}
HOW = (
    "Each estimate is a mean paired difference, with its 95% t interval over seeds, Holm-corrected within the claim."
    ' "A beats B" is contradicted if the interval lies wholly below the smallest effect that matters, else reproduced'
    " if it lies above zero, and else inconclusive, as it always is with one seed. Of a claim's tests, the least"
    " favourable is shown. Seeds share one set of experts and demonstrations, so a verdict is about that set, our sizes"
    " and our simulators."
)


class NotBuilt(Exception):
    pass


def papers_claims() -> dict[str, Claim]:
    listed = yaml.safe_load((files("diffplay.report") / "claims.yaml").read_bytes())["claims"]
    return {name: read_claim(name, each) for name, each in listed.items()}


def combinations(choice: Choice) -> list[Choice]:
    return [{key: [value] for key, value in zip(choice, values, strict=True)} for values in product(*choice.values())]


def named(choice: Choice) -> str:
    parts = [(key, " or ".join(values)) for key, values in choice.items()]
    return (
        ", ".join(title(text) if key == "method" else f"{key} {text}" for key, text in parts) or "the mean of the rest"
    )


def differences(evidence: Evidence, of: Comparison, a: Choice, b: Choice, measure: str) -> pd.DataFrame:
    """[rows, seeds] a less b, in the rows and seeds that both have."""
    if of.data not in evidence:
        raise NotBuilt(f"Not built: {of.data}.")
    values = evidence[of.data].dropna(subset=measure).assign(whole=0)
    rows = ["whole", *(key for key in DATA[of.data].keys if key not in a | b | of.less)]

    def side(choice: Choice) -> pd.DataFrame:
        wanted = DATA[of.data].usual | of.where | choice
        found = values[values[list(wanted)].isin(wanted).all(axis=1)]
        lacking = {key: [each for each in wanted[key] if each not in set(found[key])] for key in wanted}
        if any(lacking.values()):
            gaps = {key: each for key, each in lacking.items() if each}
            raise NotBuilt(f"Not built: {of.data} of {named(gaps | choice if len(found) else choice or gaps)}.")
        return found.groupby([*rows, "seed"])[measure].mean().unstack("seed")

    gap = side(a) - side(b) - (side(a | of.less) - side(b | of.less) if of.less else 0)
    if (shared := gap.dropna(how="all").dropna(axis=1)).empty:
        raise NotBuilt(f"{named(a)} and {named(b)} share no row.")
    return shared


def by_seed(rows: pd.DataFrame) -> pd.Series:
    """Each game counts alike, however many rows it has."""
    return (rows.groupby("game").mean() if "game" in rows.index.names else rows).mean()


def tally(evidence: Evidence, of: Comparison, a: Choice, b: Choice) -> str:
    """Row by row and in the paper's metric, as its tables are read."""
    try:
        rows = differences(evidence, of, a, b, "papers" if "papers" in DATA[of.data].measures else of.measure)
    except NotBuilt:  # as when every game is drawn
        return ""
    found = [said for _, said in holm([Question(row, "beats", 0) for row in rows.to_numpy()])]
    clearly = f"clearly in {found.count(REPRODUCED)}, and clearly behind in {found.count(CONTRADICTED)}"
    return f"ahead in {(rows.mean(axis=1) > 0).sum()} of {len(rows)} rows: {clearly}"


def in_words(of: Comparison, a: Choice, b: Choice) -> str:
    single = {key: values for key, values in of.where.items() if len(values) == 1 and key not in a | b}
    text = f"Does {named(a)} {VERBS[of.relation]} {named(b)} {of.title}".strip()
    return text + f" ({named(single)})" * bool(single) + f" by more than with {named(of.less)}" * bool(of.less) + "?"


def tests(evidence: Evidence, claim: Claim, reading: Choice) -> Iterator[tuple[Question, dict[str, Any]]]:
    for given in claim.comparisons:
        measure = given.measure or DATA[given.data].measures[0]
        whole = given.model_copy(update={"where": given.where | reading, "measure": measure})
        for a, b in product(combinations(whole.a), combinations(whole.b)):
            for row, part in differences(evidence, whole, a, b, measure).groupby(whole.each or ["whole"], sort=False):
                own = {key: [value] for key, value in zip(whole.each, row, strict=False)}
                of = whole.model_copy(update={"where": whole.where | own})
                about = {"test": in_words(of, a, b), "measure": measure, "margin": of.margin, "seeds": part.shape[1]}
                counted = tally(evidence, of, a, b) if len(part) > 1 else ""
                yield Question(by_seed(part), of.relation, of.margin), about | {"row": row, "rows": counted}


def judged_tests(evidence: Evidence, claim: Claim, reading: Choice) -> pd.DataFrame:
    asked, about = zip(*tests(evidence, claim, reading), strict=True)
    return pd.DataFrame(
        {"estimate": value.mean, "ci_low": value.ci_low, "ci_high": value.ci_high, "verdict": said}
        | {"holds": verdict(test, Estimate(value.mean, 0, value.mean, value.mean)) == REPRODUCED, **more}
        for (value, said), test, more in zip(holm(asked), asked, about, strict=True)
    )


def least_favourable(found: pd.DataFrame) -> dict[str, Any]:
    ranked = found.assign(order=found.verdict.map(WORST_FIRST.index)).sort_values(["order", "estimate"])
    return ranked.iloc[0].to_dict()


def most_rows(found: pd.DataFrame) -> dict[str, Any]:
    """The share of rows in which all tests hold: at least those where that is clear, and at most those not lost."""
    worst = pd.DataFrame([least_favourable(row) for _, row in found.groupby("row")])
    low, high = (worst.verdict == REPRODUCED).mean(), (worst.verdict != CONTRADICTED).mean()
    held = found.groupby("row").holds.all()
    return {
        "estimate": held.mean(),
        "ci_low": low,
        "ci_high": high,
        "verdict": REPRODUCED if low > 0.5 else CONTRADICTED if high <= 0.5 else INCONCLUSIVE,
        "test": f"By the means it holds in {held.sum()} of {len(held)} rows. It needs more than half.",
        "measure": "share_of_rows",
        "seeds": found.seeds.min(),
    }


def judge(evidence: Evidence, claim: Claim) -> tuple[dict[str, Any], pd.DataFrame]:
    """The claim's verdict, and every test behind it."""
    try:
        readings = [judged_tests(evidence, claim, reading) for reading in combinations(claim.under)]
    except NotBuilt as lack:
        return {"verdict": "not run", "test": str(lack)}, pd.DataFrame()
    verdicts = pd.DataFrame(map(most_rows if claim.needs == "most" else least_favourable, readings))
    found = least_favourable(verdicts)
    if verdicts.verdict.nunique() > 1:
        found |= {"verdict": INCONCLUSIVE, "test": f"The readings disagree. At worst: {found['test']}"}
    return found, pd.concat(readings).drop(columns=["row", "holds"])


def interval(row: Any) -> str:
    bounds = "" if pd.isna(row.ci_low) else f" [{number(row.ci_low, 3)}, {number(row.ci_high, 3)}]"
    return "" if pd.isna(row.estimate) else number(row.estimate, 3) + bounds


def run(evidence: list[Path] | None, claims: dict[str, Any], scale: str, out: Path) -> None:
    """Writes the verdicts, and beside them every test."""
    values, rows, every_test = read_evidence(evidence or []), [], []
    for name, claim in (papers_claims() | own_claims(claims)).items():
        found, behind = judge(values, claim)
        rows.append({"id": name, "scale": scale} | claim.model_dump(include=set(COLUMNS)) | found)
        every_test += [{"id": name} | test for test in behind.to_dict("records")]
    table = pd.DataFrame(rows).reindex(columns=COLUMNS).astype({"seeds": "Int64"})
    lines = [[row.id, row.claim, row.published, row.verdict, row.test, interval(row)] for row in table.itertuples()]
    header = ["Id", "Claim", "Published", "Verdict", "Test", "Estimate"]
    columns = ["id", "test", "measure", "margin", "estimate", "ci_low", "ci_high", "verdict", "seeds", "rows"]
    save_table(pd.DataFrame(every_test, columns=columns), [], out.with_suffix(".tests.csv"))
    for column in ("claim", "published", "shown_in"):  # or a spreadsheet would take these for formulas
        table[column] = table[column].str.replace(r"^(?=[-+=@'])", "'", regex=True)
    save_table(table, [Grid(f"Verdicts at scale {scale}. {HOW}", [header, *lines], labels=5)], out)
