"""Every subcommand: its options, its help, and the module whose `run` it calls."""

import json
from pathlib import Path
from typing import Any, NamedTuple

from diffplay.games import GAMES
from diffplay.methods import METHODS


def count(text: str) -> int:
    if whole(text) == 0:
        raise ValueError(text)
    return int(text)


def whole(text: str) -> int:
    if int(text) < 0:
        raise ValueError(text)
    return int(text)


def json_object(text: str) -> dict[str, Any]:
    if not isinstance(parsed := json.loads(text), dict):
        raise ValueError(text)
    return parsed


OPTIONS: dict[str, dict[str, Any]] = {
    "folder": {"type": Path, "help": "its path"},
    "file": {"type": Path, "help": "a model or experts (.pt), or for `inspect` also demonstrations (.h5)"},
    "game": {"help": f"one of your own, or of: {', '.join(GAMES)}"},
    "trainer": {"help": "such as ppo; by default the game's usual one"},
    "method": {"help": f"a plugin, or one of: {', '.join(METHODS)}"},
    "player": {"help": "from a file of experts: expert, medium, weak, random, or a badminton player's label"},
    "opponent": {"help": "likewise, for the other seats. Without --experts, the workflow's are used, or random play"},
    "tensorboard": {"action": "store_true", "default": False, "help": "send the curve there, as it is made"},
    "experts": {"type": Path, "help": "a file written by `experts`"},
    "source": {"type": Path, "help": "a file written by `experts`, or the .vlt folder of an OG-MARL vault"},
    "split": {"choices": ["full", "limited"], "default": "full", "help": "all teams, or only the seen ones"},
    "url": {"help": "the address to fetch from"},
    "sha256": {"default": "", "help": "of what is fetched"},
    "scenario": {"help": "a battle's team, such as 2ma_2mr_1md, or who serves: player or opponent"},
    "matches": {"type": Path, "help": "a folder that holds set/, in ShuttleSet's layout"},
    "strokes": {"type": Path, "help": "a file written by `rallies`"},
    "players": {"type": json_object, "help": "their names by label, as JSON"},
    "label": {"help": "the player's, such as K"},
    "name": {"help": "the player's, as in match.csv"},
    "real": {"type": Path, "nargs": "+", "help": "the .profile.csv files written by `player`"},
    "episode": {"type": Path, "help": "a file written by `watch`"},
    "replays": {"type": Path, "nargs": "+", "help": "the .csv files written by `replay`"},
    "rules": {"type": json_object, "default": {}, "help": "the game's own settings, as JSON"},
    "demos": {"type": Path, "help": "a file written by `demos`"},
    "encoder": {"type": Path, "help": "a file written by `encoder`; without one, training fits its own"},
    "retrained": {"type": Path, "nargs": "+", "help": "models of DDGIL with other values of c"},
    "recordings": {"type": Path, "nargs": "+", "help": "files written by `watch`"},
    "weights": {"type": Path, "nargs": "+", "help": "the weights.csv files written by `controls`"},
    "costs": {"type": Path, "nargs": "+", "help": "files written by `acting-cost` or `training-cost`"},
    "games": {"type": Path, "nargs": "+", "help": "files written by `describe`"},
    "checkpoints": {"type": Path, "nargs": "+", "help": "the .csv files written by `experts`"},
    "table": {"help": "which one, such as its number in the paper"},
    "counts": {"type": Path, "nargs": "+", "help": "the cleaning.csv written by `rallies`"},
    "variant": {"type": Path, "nargs": "+", "help": "files written by `matches` under the rule by class"},
    "evidence": {"type": Path, "nargs": "+", "help": "the files behind the tables, under the workflow's names"},
    "claims": {"type": json_object, "default": {}, "help": "your own, as JSON"},
    "trials": {"type": json_object, "help": "what each changes, by game and name, as JSON"},
    "targets": {"type": Path, "nargs": "+", "help": "tables and figures that the workflow has made"},
    "reference": {"type": Path, "nargs": "+", "help": "the reference run's tables"},
    "model": {"type": Path, "help": "a file written by `train`"},
    "outcomes": {"type": Path, "nargs": "+", "help": "files written by `evaluate` and `anchors`"},
    "ladders": {"type": Path, "nargs": "+", "help": "files written by `ladder`"},
    "settings": {
        "type": json_object,
        "default": {},
        "help": "those that differ from the defaults, as JSON: see the top of the method's or the trainer's module",
    },
    "variants": {"type": json_object, "nargs": "+", "default": [{}], "help": "settings to play under, each as JSON"},
    "opponents": {"nargs": "+", "default": ["expert"], "help": "any of expert, medium and weak, or players' labels"},
    "episodes": {"type": count, "default": 200, "help": "how many to play"},
    "seed": {"type": whole, "default": 0, "help": "of the random streams"},
    "tuning": {"action": "store_true", "default": False, "help": "play episodes that no table uses"},
    "backend": {"choices": ["builtin", "pettingzoo", "starcraft"], "default": "builtin", "help": "what to play on"},
    "device": {"choices": ["cpu", "cuda", "auto"], "default": "cpu", "help": "where networks run"},
    "scale": {"help": "the scale to name in the output"},
    "note": {"default": "", "help": "a sentence on the set-up, printed under the output"},
    "out": {"type": Path, "help": "the file to write"},
}
AS_FOR_SNAKEMAKE = "..."
PLAY = "experts? opponents episodes seed backend rules device"
CONTROLS = "outcomes weights ladders scale note"
MATCHES = "experts label opponents episodes seed rules tuning device"


class Command(NamedTuple):
    module: str
    words: str  # its options. One in capitals has no flag, and one with ? may be absent
    summary: str
    example: str = ""


EVERYDAY = {
    "init": Command("stages.init", "FOLDER", "set up a working folder for the workflow", "my-study"),
    "estimate": Command(
        "stages.estimate",
        AS_FOR_SNAKEMAKE,
        "time this machine, and print the time, memory and disk that a run of the workflow will need",
        "results/table1.csv --cores 8 --config scale=standard",
    ),
    "status": Command("stages.status", "", "show what the latest run has done, is doing and has failed at", " "),
    "experts": Command(
        "stages.experts",
        "game trainer? settings rules device out",
        "train a game's experts by self-play, and rank them as expert, medium and weak",
        """--game push --settings '{"rounds": 60}' --out experts.pt""",
    ),
    "demos": Command(
        "stages.demos",
        "experts episodes seed device out",
        "record the expert's play as demonstrations",
        "--experts experts.pt --episodes 500 --out demos.h5",
    ),
    "train": Command(
        "stages.train",
        "method demos encoder? settings seed device tensorboard out",
        "train one method on demonstrations",
        """--method ddgil --demos demos.h5 --settings '{"width": 128}' --out model.pt""",
    ),
    "evaluate": Command(
        "stages.evaluate",
        f"model variants {PLAY} tuning out",
        "play a model against the experts, and write a row for each episode",
        "--model model.pt --experts experts.pt --opponents expert weak --out outcomes.csv",
    ),
    "inspect": Command("stages.inspect", "FILE", "print a file's origin, sizes and returns", "demos.h5"),
    "play": Command(
        "stages.play",
        "FILE experts? player? opponent? seed device out",
        "film an episode of a model, or of an expert, as a .gif or an .mp4",
        "results/quick/push/ddgil/seed0/model.pt --opponent weak --out push.gif",
    ),
    "tensorboard": Command("stages.tensorboard", "FOLDER", "give TensorBoard the curves under a folder", "results"),
    "redraw": Command("reference.redraw", "", "redraw the reference run's tables and figures, without training", " "),
    "restore": Command("reference.restore", "", "take the reference run's experts, to play the same opponents", " "),
    "keep": Command("reference.keep", "", "add the run behind results/report.html to the reference", " "),
}
OTHERS = {  # the workflow's other steps, each of which also takes --out
    "ladder": ("stages.ladder", "experts episodes backend device", "measure the experts' strength"),
    "fewer": ("stages.fewer", "demos episodes", "keep the first episodes of some demonstrations"),
    "describe": ("stages.describe", "game experts?", "write a game's shapes and sizes"),
    "adopt": ("stages.adopt", "game demos", "check your own demonstrations against their game"),
    "download": ("stages.download", "url sha256", "fetch an archive, and unpack the folder named by --out"),
    "replay": ("stages.replay", "game source split episodes settings device", "filter a battle's demonstrations"),
    "shuttleset": ("stages.shuttleset", "url sha256", "fetch ShuttleSet"),
    "rallies": ("stages.rallies", "matches players settings", "clean badminton matches into a table of strokes"),
    "player": ("stages.player", "strokes label name", "write one player's rallies as demonstrations"),
    "rallynet": ("stages.rallynet", "strokes players settings device", "fit badminton's rules and opponents"),
    "encoder": ("stages.encoder", "demos settings device", "fit the encoder that a game's methods share"),
    "anchors": ("stages.anchors", f"game {PLAY} tuning", "play the expert and random play likewise"),
    "watch": ("stages.watch", f"model scenario? settings {PLAY}", "record a model, to be drawn"),
    "matches": ("stages.matches", f"model? {MATCHES}", "play badminton matches: a model, or else the controls"),
    "controls": (
        "stages.controls",
        "model retrained? experts opponents episodes seed backend device",
        "play DDGIL under other guidance",
    ),
    "acting-cost": ("stages.acting_cost", "model device", "time a model's actions"),
    "training-cost": ("stages.training_cost", "method demos encoder settings seed device", "time a method's training"),
    "experts-table": ("report.experts", "ladders scale", "write the table of the experts' strength"),
    "score-table": ("report.table1", "outcomes ladders scale note table", "write DDGIL's Table 1 or 5"),
    "set-up-table": ("report.set_up", "games settings scale table", "write DDGIL's Table 3, 4, 8 or 9"),
    "acting-table": ("report.acting", "costs outcomes? ladders? scale note table", "write DDGIL's Table 6, 7 or 11"),
    "table10": ("report.table10", "costs scale", "write DDGIL's Table 10, of training times"),
    "controls-table": ("report.controls", CONTROLS, "compare the controls with the dynamic weight"),
    "controls-figure": ("report.controls_figure", CONTROLS, "draw that comparison, and the weight by step"),
    "fig1": ("report.fig1", "recordings scale note", "draw DDGIL's Figure 1, of episodes of Tag"),
    "fig2": ("report.fig2", "", "draw DDGIL's Figure 2, of its training and guidance"),
    "fig3": ("report.fig3", "outcomes ladders scale note", "draw DDGIL's Figure 3, of scores by data size"),
    "fig7": ("report.fig7", "", "draw DDGIL's Figure 7, of its network"),
    "fig8": ("report.fig8", "checkpoints scale note", "draw DDGIL's Figure 8, of the experts' training"),
    "fig4": ("report.fig4", "outcomes ladders scale note", "draw DDGIL's Figure 4 as .pdf and .png"),
    "table2": ("report.table2", "outcomes variant? real scale", "write DDGIL's Table 2 as .csv, .md and .tex"),
    "cleaning": ("report.cleaning", "counts", "write how many rallies each rule of cleaning leaves"),
    "fidelity": ("report.fidelity", "outcomes real scale", "compare simulated rallies with real ones"),
    "fig5": ("report.fig5", "outcomes real scale", "draw DDGIL's Figure 5, the lengths of rallies"),
    "fig6": ("report.fig6", "outcomes real scale", "draw DDGIL's Figure 6, where points are won and lost"),
    "rally": ("report.rally", "episode scale", "animate a recorded rally as a .gif"),
    "hgcd-table1": ("report.hgcd_table1", "outcomes replays scale table", "write HGCD's Table 1, or its ablations"),
    "hgcd-winrates": ("report.hgcd_winrates", "outcomes replays scale", "write the win rates behind that table"),
    "hgcd-winrates-figure": ("report.hgcd_bars", "outcomes replays scale", "draw those win rates"),
    "hgcd-fig1": ("report.hgcd_fig1", "", "draw HGCD's architecture"),
    "battle": ("report.battle", "episode scale", "animate a recorded battle as a .gif"),
    "summary": ("report.summary", "outcomes scale note", "draw the normalised scores across games"),
    "tuning": ("report.tuning", "outcomes ladders? trials scale", "choose each method's best trial"),
    "claims": ("report.claims", "evidence? claims scale", "judge the papers' claims, and your own"),
    "page": ("report.page", "targets scale", "write the report as one page"),
    "compare": (
        "report.compare",
        "targets reference scale",
        "flag the cells that lie outside the reference's intervals",
    ),
}
# Those that keep checkpoints. A timing must not, and the others are short.
RESUMABLE = {"experts", "rallynet", "ladder", "demos", "encoder", "train", "evaluate", "anchors", "matches", "controls"}
COMMANDS = EVERYDAY | {
    name: Command(module, f"{words} out", summary) for name, (module, words, summary) in OTHERS.items()
}
