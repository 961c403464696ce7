"""The named targets: what each is about, its inputs, and the command that makes it."""

from typing import NamedTuple

from diffplay.commands import COMMANDS
from diffplay.source import ROOT, hashed
from diffplay.studies import Study, study
from diffplay.trials import SEED, trial_name

# They are shared by all scales and selections. This input is newer than any that another one built.
SELECTION = "results/.selection"
if workflow.is_main_process:
    stamp(Path(SELECTION), CONFIG)
# What reports read besides their inputs: the published values, the claims, and the page's template and prose.
TEXTS = hashed([*map(contents, sorted([HOME / "docs/deviations.md", *ROOT.glob("diffplay/report/*.[!p]*")]))])
SCALE = {"scale": RUN.scale}

GROUPS = LADDER, BADMINTON, BATTLES = [study(CONFIG, group) for group in ("ladder", "badminton", "battle")]
GUIDED = study(CONFIG, "ladder", methods=["ddgil"])
OFFLINE_RL = study(CONFIG, "ladder", methods=["idql", "omar", "ddgil"])
FORMS = study(CONFIG, "ladder", methods=["ddgil_shared", "ddgil", "ddgil_exact"])
CROWDS = study(CONFIG, "ladder", games=["tag", "tag6", "tag10"])
CHASE = study(CONFIG, "ladder", games=["tag"], methods=["dp", "ddgil"])
ACTING = study(CONFIG, "ladder", usual_games=["push", "boxing"])
TRAINING = study(CONFIG, "ladder", usual_games=["push", "boxing"], methods=["ddgil"])
SET_UP = study(CONFIG, "ladder", "badminton", also_usual=["idql", "omar"])
AS_PUBLISHED = study(CONFIG, "ladder", games=["push", "spread"], methods=["bc", "dp", "ddgil"])
AS_PUBLISHED = AS_PUBLISHED._replace(methods=[name + end for name in AS_PUBLISHED.methods for end in ("", "-paper")])
TUNED = [study(CONFIG, "ladder", also_usual=["idql", "omar", "ddgil_shared", "ddgil_exact"]), BADMINTON, BATTLES]
for reason in dict.fromkeys(why for about in GROUPS for why in about.left_out.values()):
    print(f"diffplay: left out, since {reason}", file=sys.stderr)


def every_size(name):
    return [*CONFIG.smaller_sets(name), *CONFIG.data_sets(name)]


def for_each(about, *patterns, seeds="seeds", folders=CONFIG.data_sets, needed=None):
    """A study's files. An input function, so that a selection that lacks them fails only if they are wanted.

    `seeds` is a number, or the size that gives it.
    """

    def paths(wildcards):
        refuse(about.lack(needed))
        return [
            path
            for name in about.games
            for pattern in patterns
            for path in expand(
                pattern,
                folder=folders(name),
                method=about.methods_in(name),
                seed=range(seeds if isinstance(seeds, int) else getattr(CONFIG.sizes[name], seeds)),
                backend=CONFIG.backend(name),
            )
        ]

    return paths


def ladders(about):
    return for_each(about, rules.ladder.output[0], folders=own_folder)


def first_set(name):
    return CONFIG.data_sets(name)[0]


def with_anchors(about, seeds="seeds", **more):
    models = for_each(about, rules.evaluate.output[0], seeds=seeds, **more)
    anchors = for_each(about, rules.anchors.output[0], seeds=seeds, folders=own_folder)
    return lambda wildcards: models(wildcards) + anchors(wildcards)


def battles(about=BATTLES, **more):
    """The inputs of every report on the battles."""
    return {"outcomes": with_anchors(about, **more), "replays": for_each(about, rules.replay.output.outcomes, **more)}


def rallies():
    """The inputs of every report on badminton."""
    played = for_each(BADMINTON, rules.matches.output[0], rules.match_anchors.output[0])
    return {"outcomes": played, "real": for_each(BADMINTON, rules.player.output.profile)}


def watched(about, method):
    """The first model's recording, by that method if it is selected."""
    chosen = about._replace(methods=[method]) if method in about.methods else about
    return lambda wildcards: for_each(chosen, rules.watch.output[0])(wildcards)[0]


def trials():
    """By game, the names of the trials of each method that can play it."""
    return {
        name: [
            trial_name(method, number + 1)
            for method in about.methods_in(name)
            for number in range(len(CONFIG.sizes[name].trials))
        ]
        for about in TUNED
        if about.selected
        for name in about.games
    }


def tried(wildcards):
    """Against expert opponents alone, and from a game's first data set: how a method carries over is to be judged."""
    played = {"ladder": rules.trial, "badminton": rules.matches, "battle": rules.evaluate}
    return [
        path
        for name, methods in trials().items()
        for pattern in played[GAMES[name].group].output
        for path in expand(pattern, folder=first_set(name), method=methods, seed=SEED, backend=CONFIG.backend(name))
    ]


def described(about, *more):
    """For a report that says what stands in for the paper's set-up."""
    reasons = dict.fromkeys(f"Left out: {why}." for (name, _), why in about.left_out.items() if name in about.games)
    return {"scale": RUN.scale, "note": " ".join([set_up_note(CONFIG, about.games), *reasons, *more])}


def settings_by_game(about):
    names = ["encoder", *about.methods]
    return json.dumps({each: {name: CONFIG.sizes[each].settings[name] for name in names} for each in about.games})


def reporting(command, options):
    """The params of a report's rule. Its named inputs and its first output become options too."""
    return {
        "command": command,
        "options": lambda wildcards, input, output: as_arguments(dict(input.items()) | options | {"out": output[0]}),
        "compared": lambda wildcards: json.dumps(options),  # Snakemake overlooks changes in a param that takes `input`
        "code": code(COMMANDS[command].module),
        "texts": TEXTS,
    }


def table(name):
    return multiext(f"results/{name}", ".csv", ".md", ".tex")


def figure(name):
    return multiext(f"paper_figures/{name}", ".pdf", ".png")


def scores(about, seeds="seeds"):
    return {"outcomes": with_anchors(about, seeds), "ladders": ladders(about)}


def ablation(about, outcomes=rules.ablation.output[0], **more):
    return {"outcomes": for_each(about, outcomes, seeds="ablation_seeds", **more), "ladders": ladders(about)}


def acting(about, seeds=1):
    return {"costs": for_each(about, rules.acting_cost.output[0], seeds=seeds)}


class Report(NamedTuple):
    files: list  # the first is the target
    about: Study
    command: str
    inputs: dict  # these and the options become the command's arguments
    options: dict
    along: tuple = ()  # other targets, which are built with it
    usual: bool = True  # whether a bare `snakemake` builds it, unless `targets` says otherwise


GAMES_DESCRIBED = {"games": for_each(SET_UP, rules.describe.output[0], folders=own_folder)}
WEIGHTS = for_each(GUIDED, rules.controls.output.weights, seeds="ablation_seeds")
CONTROLS = ablation(GUIDED, rules.controls.output.outcomes) | {"weights": WEIGHTS}
TRAINING_COSTS = {"costs": for_each(TRAINING, rules.training_cost.output[0], seeds=1, folders=every_size)}
CHASES = {"recordings": for_each(CHASE, rules.watch.output[0], seeds=1)}
CURVES = {"checkpoints": for_each(LADDER, rules.experts.output.checkpoints, folders=own_folder)}
WITH_HGCD = BATTLES._replace(selected=BATTLES.selected and "hgcd" in BATTLES.methods)
ABLATED = WITH_HGCD._replace(methods=["hgcd", "hgcd-silent", "hgcd-oneclass"])
CLEANING = {"counts": for_each(BADMINTON, rules.rallies.output.cleaning, folders=own_folder)}
BY_CLASS = {"variant": for_each(BADMINTON, rules.matches_by_class.output[0])}
PAPER_NOTE = "A method marked -paper has the settings of the paper's Tables 8 and 9, on the same demonstrations."
TRIALS = json.dumps({game: {name: CONFIG.trials[game][name] for name in names} for game, names in trials().items()})


def numbered(number, about, command, inputs, *along, **options):
    return Report(table(f"table{number}"), about, command, inputs, options | {"table": str(number)}, along)


def set_up_table(number):
    return numbered(number, SET_UP, "set-up-table", GAMES_DESCRIBED, settings=settings_by_game(SET_UP), **SCALE)


REPORTS = {
    "experts_table": Report(table("experts"), LADDER, "experts-table", {"ladders": ladders(LADDER)}, SCALE),
    "table1": numbered(1, LADDER, "score-table", scores(LADDER), "results/experts.csv", **described(LADDER)),
    "summary": Report(figure("summary"), LADDER, "summary", {"outcomes": with_anchors(LADDER)}, described(LADDER)),
    "paper_settings": Report(
        table("paper_settings"),
        AS_PUBLISHED,
        "score-table",
        scores(AS_PUBLISHED, "ablation_seeds"),
        described(AS_PUBLISHED, PAPER_NOTE) | {"table": "1"},
        usual=False,
    ),
    "tuning": Report(
        multiext("results/tuning", ".csv", ".yaml", ".pdf", ".png"),
        LADDER,
        "tuning",
        {"outcomes": tried, "ladders": ladders(TUNED[0]) if TUNED[0].selected else []},
        SCALE | {"trials": TRIALS},
        usual=False,
    ),
    "table2": Report(table("table2"), BADMINTON, "table2", rallies() | BY_CLASS, SCALE, ("results/badminton_cleaning.csv",)),
    "table3": set_up_table(3),
    "table4": set_up_table(4),
    "table5": numbered(5, OFFLINE_RL, "score-table", scores(OFFLINE_RL), **described(OFFLINE_RL)),
    "table6": numbered(6, CROWDS, "acting-table", ablation(CROWDS) | acting(CROWDS), **described(CROWDS)),
    "table7": numbered(7, FORMS, "acting-table", ablation(FORMS) | acting(FORMS, "ablation_seeds"), **described(FORMS)),
    "table8": set_up_table(8),
    "table9": set_up_table(9),
    "table10": Report(table("table10"), TRAINING, "table10", TRAINING_COSTS, SCALE),
    "table11": numbered(11, ACTING, "acting-table", acting(ACTING), **SCALE),
    "fig1": Report(figure("fig1"), CHASE, "fig1", CHASES, described(CHASE)),
    "fig2": Report(figure("fig2"), GUIDED, "fig2", {}, {}),
    "fig3": Report(figure("fig3"), LADDER, "fig3", ablation(LADDER, folders=every_size), described(LADDER)),
    "fig4": Report(figure("fig4"), GUIDED, "fig4", ablation(GUIDED, rules.guidance.output[0]), described(GUIDED)),
    "fig5": Report(figure("fig5"), BADMINTON, "fig5", rallies(), SCALE),
    "fig6": Report(figure("fig6"), BADMINTON, "fig6", rallies(), SCALE),
    "fig7": Report(figure("fig7"), GUIDED, "fig7", {}, {}),
    "fig8": Report(figure("fig8"), LADDER, "fig8", CURVES, described(LADDER)),
    "controls_table": Report(["results/controls.csv"], GUIDED, "controls-table", CONTROLS, described(GUIDED)),
    "controls_figure": Report(figure("controls"), GUIDED, "controls-figure", CONTROLS, described(GUIDED)),
    "badminton_fidelity": Report(table("badminton_fidelity"), BADMINTON, "fidelity", rallies(), SCALE),
    "badminton_cleaning": Report(["results/badminton_cleaning.csv"], BADMINTON, "cleaning", CLEANING, {}),
    "badminton_rally": Report(
        ["paper_figures/badminton_rally.gif"], BADMINTON, "rally", {"episode": watched(BADMINTON, "ddgil")}, SCALE
    ),
    "hgcd_winrates": Report(["results/hgcd_winrates.csv"], BATTLES, "hgcd-winrates", battles(), SCALE),
    "hgcd_table1": Report(
        table("hgcd_table1"),
        WITH_HGCD,
        "hgcd-table1",
        battles(needed="hgcd"),
        SCALE | {"table": "Table 1"},
        ("results/hgcd_winrates.csv",),
    ),
    "hgcd_ablations": Report(
        table("hgcd_ablations"), ABLATED, "hgcd-table1", battles(ABLATED, folders=first_set), SCALE | {"table": "ablations"}
    ),
    "hgcd_winrates_figure": Report(figure("hgcd_winrates"), BATTLES, "hgcd-winrates-figure", battles(), SCALE),
    "hgcd_fig1": Report(figure("hgcd_fig1"), BATTLES, "hgcd-fig1", {}, {}),
    "hgcd_battle": Report(["paper_figures/hgcd_battle.gif"], BATTLES, "battle", {"episode": watched(BATTLES, "hgcd")}, SCALE),
}
