"""The report: one page that needs no other file and no network."""

from base64 import b64encode
from importlib.resources import files
from io import BytesIO
from pathlib import Path
from typing import Any

import pandas as pd
from jinja2 import Environment
from markdown_it import MarkdownIt
from markupsafe import Markup
from PIL import Image

from diffplay.files import writing
from diffplay.forecast.rates import duration
from diffplay.home import HOME
from diffplay.origin import ancestry
from diffplay.report.claims import HOW, interval

CHAPTERS = {  # the targets that have something to show, in their order on the page
    "DDGIL": {
        "summary": "Across the games",
        "table1": "Table 1: against three strengths of opponent",
        "paper_settings": "The paper's own settings, beside ours",
        "fig4": "Figure 4: fixed guidance weights",
        "controls": "Controls: does the opponent signal do anything?",
        "fig3": "Figure 3: fewer demonstrations",
        "table5": "Table 5: offline reinforcement learning",
        "table6": "Table 6: more opponents",
        "table7": "Table 7: one shared model",
        "table10": "Table 10: the cost of training",
        "table11": "Table 11: the cost of acting",
        "fig1": "Figure 1: episodes of Tag",
    },
    "Badminton": {
        "table2": "Table 2: rallies won",
        "fig5": "Figure 5: the lengths of rallies",
        "fig6": "Figure 6: where points are won and lost",
        "badminton_fidelity": "Likeness to the real players",
    },
    "HGCD": {
        "hgcd_table1": "Table 1: its improvement over each baseline",
        "hgcd_winrates": "Win rates by team",
        "hgcd_ablations": "Without messages, and without classes",
    },
    "Experts": {"experts": "Their strength", "fig8": "Figure 8: their training"},
    "Animations": {"badminton_rally": "A rally", "hgcd_battle": "A battle"},
    "Set-up": {
        "fig2": "Figure 2: DDGIL",
        "fig7": "Figure 7: its network",
        "hgcd_fig1": "HGCD's Figure 1",
        "table3": "Table 3: the games",
        "table4": "Table 4: their sizes",
        "table8": "Table 8: networks",
        "table9": "Table 9: training",
        "tuning": "Tuning",
    },
}
UNITS = {"normalized": "in normalised score", "papers": "in the paper's metric", "win_rate": "in win rate"}
UNITS |= {"likeness": "in 1 − JSD", "log_speed": "in log speed", "share_of_rows": "of the rows"}


def as_html(markdown: str) -> Markup:
    """With no raw HTML, and links as plain text, since what they point to is not in the page."""
    parser = MarkdownIt("js-default").disable("image")
    for rule in ("link_open", "link_close"):
        parser.add_render_rule(rule, lambda *given: "")
    parser.add_render_rule("table_open", lambda *given: '<div class="wide" tabindex="0"><table>')
    parser.add_render_rule("table_close", lambda *given: "</table></div>")
    return Markup(parser.render(markdown))


def picture(path: Path) -> dict[str, Any]:
    with Image.open(path) as image:
        # With a palette, lossless is half the size of lossy. More effort than this bloats an animation.
        image.save(packed := BytesIO(), "webp", save_all=True, lossless=True, quality=25, method=1)
        return {"data": b64encode(packed.getvalue()).decode(), "width": image.width, "height": image.height}


def exhibit(paths: list[Path]) -> dict[str, Any]:
    """`paths` are the targets of one name."""
    beside = [path.with_suffix(suffix) for path in paths for suffix in (".md", ".png", ".gif")]
    texts = [as_html(path.read_text(encoding="utf-8")) for path in beside if path.suffix == ".md" and path.exists()]
    return {"texts": texts, "pictures": [picture(path) for path in beside if path.suffix != ".md" and path.exists()]}


def provenance(targets: list[Path], scale: str) -> dict[str, Any]:
    origins = [origin for path, origin in ancestry(targets).items() if path.is_relative_to(f"results/{scale}")]
    if not origins:
        return {}
    jobs = pd.json_normalize(origins)
    stages = jobs.groupby("command").agg(
        jobs=("seconds", "size"), time=("seconds", "sum"), peak=("peak_memory_mb", "max")
    )
    stages = stages.sort_values("time", ascending=False)
    stages.loc["All"] = [len(jobs), jobs.seconds.sum(), jobs.peak_memory_mb.max()]

    def distinct(column: str, letters: int | None = None) -> str:
        return ", ".join(sorted(jobs[column].dropna().str[:letters].unique())) if column in jobs else ""

    facts = {
        "Dates": " to ".join(dict.fromkeys([jobs.ended.min()[:10], jobs.ended.max()[:10]])),
        "Processor": distinct("hardware.processor"),
        "GPU": distinct("hardware.gpu"),
        "diffplay": distinct("code.diffplay"),
        "Commits": distinct("code.commit", 7),
        **{name: distinct(f"packages.{name.lower()}") for name in ("Python", "torch", "NumPy")},
    }
    return {"stages": stages.itertuples(), "facts": {name: text for name, text in facts.items() if text}}


def read_verdicts(path: Path) -> pd.DataFrame:
    table = pd.read_csv(path, dtype=str, keep_default_na=False).replace("^'", "", regex=True)
    return table.assign(**table[["estimate", "ci_low", "ci_high", "margin"]].apply(pd.to_numeric))


def run(targets: list[Path], scale: str, out: Path) -> None:
    """`targets` begin with the claims."""
    claims, tests = (read_verdicts(targets[0].with_suffix(end)) for end in (".csv", ".tests.csv"))
    chapters = {
        chapter: {
            name: {"title": title} | exhibit(found)
            for name, title in titles.items()
            if (found := [path for path in targets if path.stem == name])
        }
        for chapter, titles in CHAPTERS.items()
    }
    deviations = (HOME / "docs/deviations.md").read_text(encoding="utf-8").partition("\n")[2]
    template = (files("diffplay.report") / "page.html").read_text(encoding="utf-8")
    page = Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True).from_string(template)
    text = page.render(
        scale=scale,
        claims=list(claims.itertuples()),
        tests={name: list(rows.itertuples()) for name, rows in tests.groupby("id")},
        counts=claims.verdict.value_counts().to_dict(),
        how=HOW,
        units=UNITS,
        chapters={chapter: exhibits for chapter, exhibits in chapters.items() if exhibits},
        deviations=as_html(deviations.replace("\n## ", "\n### ")),
        run=provenance(targets, scale),
        interval=interval,
        duration=duration,
    )
    with writing(out) as partial:
        partial.write_text(text, encoding="utf-8")
