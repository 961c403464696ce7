"""The config as people type it, and what makes a job rerun."""

import ast
import re
import shutil
import sys
import tomllib
from importlib import import_module
from importlib.metadata import packages_distributions, requires
from itertools import chain
from pathlib import Path

import pytest
import yaml
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from diffplay import extras, source
from diffplay.commands import COMMANDS
from diffplay.config import MODULES, load_config
from diffplay.errors import UserError
from diffplay.games import GAMES, game_module
from diffplay.methods import METHODS, method_module
from diffplay.studies import study

ROOT = Path(__file__).parent.parent


def load(**changes):
    return load_config(yaml.safe_load((ROOT / "config.yaml").read_text()) | changes, ROOT / "workflow" / "scales")


def conda_pins(spec):
    """From the spec, and from any script that Snakemake runs after building it."""
    return [pin for file in ROOT.glob(f"envs/{spec}.*") for pin in re.findall(r"\S+==\S+", file.read_text())]


def test_values_mean_what_they_say():
    config = load(
        scale="Quick", games="Push, TAG", seeds="2", settings={"bc": {"train": {"lr": "1e-4", "decay": "false"}}}
    )
    assert (config.selection.games, config.sizes["tag"].seeds) == (["push", "tag"], 2)
    assert config.sizes["tag"].settings["bc"]["train"] == load().sizes["tag"].settings["bc"]["train"] | {
        "lr": 1e-4,
        "decay": False,
    }


def test_a_whole_number_may_have_an_exponent():
    sizes = load(episodes="1e3", settings={"bc": {"train": {"length": "2.5e4"}}}).sizes["push"]
    assert (sizes.episodes, sizes.settings["bc"]["train"]["length"]) == (1000, 25_000)


def test_the_user_beats_the_scale_and_a_game_beats_its_family():
    sizes = load(episodes=7, per_game={"boxing": {"episodes": 9}, "atari": {"episodes": 8}}).sizes
    assert [sizes[game].episodes for game in ("push", "tennis", "boxing")] == [7, 8, 9]


def test_a_variant_is_its_method_under_other_settings():
    config = load(methods="madiff,ddgil-c2,bc", settings={"madiff": {"width": 64}, "ddgil-c2": {"consistency": 2}})
    assert (config.methods("ladder"), config.methods("battle")) == (["ddgil-c2", "bc"], ["madiff", "madiff-d", "bc"])
    push, zerg = config.sizes["push"].settings, config.sizes["zerg"].settings
    assert push["ddgil-c2"] == push["ddgil"] | {"consistency": 2}
    assert zerg["madiff-d"] == zerg["madiff"] | {"execution": "decentralised", "width": 64}


def test_a_target_has_its_papers_games_and_methods_unless_some_are_listed():
    own = {"methods": ["idql", "ddgil"], "games": ["tag", "tag6"]}
    assert study(load(), "ladder", **own)[1:4] == (["tag", "tag6"], ["idql", "ddgil"], True)
    assert study(load(games="push,tag", methods="bc,ddgil"), "ladder", **own)[1:4] == (["tag"], ["ddgil"], True)
    assert study(load(games="push"), "ladder", **own)[1:4] == (["tag", "tag6"], ["idql", "ddgil"], False)
    assert study(load(), "ladder", usual_games=["push"])[1:3] == (["push"], ["bc", "dbc", "dd", "dp", "ddgil"])
    assert study(load(games="tag6", methods="omar"), "ladder", usual_games=["push"])[1:3] == (["tag6"], ["omar"])
    assert load(demos=100).smaller_sets("push") == ["push-n50"]


def test_another_expert_gets_its_own_folder():
    folders = load(per_game={"push": {"expert": "maddpg"}}).folders
    assert (folders["push"], folders["tag"]) == ("push-maddpg", "tag")
    assert load(vaults="download").folders["zerg"] == "zerg-vault"
    assert load(scale="paper").folders["push"] == "push"


@pytest.mark.parametrize(
    ("changes", "complaint"),
    [
        ({"games": ["tagg"]}, 'unknown game "tagg" (did you mean "tag"?)'),
        ({"methods": "ddgl"}, 'unknown method "ddgl" (did you mean "ddgil"?)'),
        ({"seed": 2}, 'unknown config key "seed" (did you mean "seeds"?)'),
        ({"scale": "fast"}, "choose from: paper, quick, standard"),
        ({"games": []}, "games: "),
        ({"seeds": 0}, "seeds: Input should be greater than 0"),
        ({"episodes": 10**9}, "episodes: Input should be less than or equal to 100000"),
        ({"seeds": True}, "seeds: expected a number, got true"),
        ({"settings": {"bc": {"width": 2**20}}}, "settings.bc.width: Input should be less than or equal to 8192"),
        ({"settings": {"dp": {"depth": 500}}}, "settings.dp.depth: Input should be less than or equal to 100"),
        ({"settings": {"dd": {"horizon": "1e6"}}}, "settings.dd.horizon: Input should be less than or equal to 10000"),
        ({"settings": {"ppo": {"copies": 10**7}}}, "settings.ppo.copies: Input should be less than or equal to 100000"),
        ({"backend": "real"}, "backend: Input should be 'builtin', 'pettingzoo' or 'starcraft'"),
        ({"expert": "nfsp"}, 'unknown push expert "nfsp"'),
        ({"settings": {"bcc": {}}}, 'unknown key in settings: "bcc"'),
        ({"settings": {"bc": {"train": {"lr": "fast"}}}}, "settings.bc.train.lr: Input should be a valid number"),
        ({"settings": {"bc": {"train": {"lenght": 5}}}}, 'settings.bc.train: "lenght" (did you mean "length"?)'),
        ({"settings": {"ddgil": {"weight": 2}}}, "settings.ddgil.weight: Input should be less than or equal to 1"),
        ({"settings": {"maddpg": {"checkpoints": 2}}}, "checkpoints: Input should be greater than or equal to 3"),
        (
            {"settings": {"hgcd": {"past": 2}}},
            "settings.hgcd: past + 1 + horizon is 6, and these levels need a multiple",
        ),
        ({"methods": "hgcd-silnt"}, 'unknown method "hgcd-silnt" (did you mean "hgcd-silent"?)'),
        ({"starcraft": {"pyhton": "a"}}, 'starcraft: "pyhton" (did you mean "python"?)'),
        ({"per_game": {"pushh": {}}}, 'unknown game in per_game: "pushh"'),
        ({"per_game": {"push": {"scale": "paper"}}}, 'unknown key in per_game.push: "scale"'),
        ({"per_game": ["push"]}, "per_game: expected a mapping"),
    ],
)
def test_a_fault_gets_one_clear_line(changes, complaint):
    with pytest.raises(UserError, match=re.escape(complaint)) as raised:
        load(**changes)
    assert "\n" not in str(raised.value)


def test_the_paper_scale_has_the_papers_tables_8_and_9():
    sizes = load(scale="paper").sizes
    constant = {"decay": False, "clip": None, "average": 0}
    push, tennis = sizes["push"].settings, sizes["tennis"].settings
    assert push["ddgil"]["train"] == {"length": 500, "unit": "epochs", "batch": 256, "lr": 1e-5} | constant
    assert tennis["dd"]["train"] == {"length": 8000, "unit": "epochs", "batch": 64, "lr": 1e-5} | constant
    assert [push[method]["width"] for method in ("bc", "dbc", "dp", "dd", "ddgil")] == [256, 256, 384, 320, 256]
    assert (tennis["dp"]["denoising_steps"], tennis["dp"]["extra_steps"], sizes["tennis"].demos) == (20, 8, 250)
    assert load(scale="standard").sizes["tennis"].episodes == 100


@pytest.mark.parametrize("module", [*MODULES.values(), *map(method_module, METHODS)])
def test_settings_read_from_source_are_the_modules_own(module):
    assert source.settings_class(module)().model_dump() == import_module(module).Settings().model_dump()


def test_a_digest_follows_code_and_imports_but_not_comments(tmp_path, monkeypatch):
    shutil.copytree(source.ROOT / "diffplay", tmp_path / "diffplay")
    monkeypatch.setattr(source, "ROOT", tmp_path)

    def changed_by(file, addition):
        def digests():
            for cached in (source.syntax, source.code_and_imports, source.digest):
                cached.cache_clear()
            methods = {name: source.digest("diffplay.stages.train", method_module(name)) for name in ("bc", "dd", "dp")}
            return methods | {"ppo": source.digest("diffplay.stages.experts", MODULES["ppo"])}

        before, path = digests(), tmp_path / "diffplay" / file
        path.write_text(path.read_text(encoding="utf-8") + addition, encoding="utf-8")
        return [name for name, digest in digests().items() if digest != before[name]]

    assert changed_by("methods/bc.py", "# a remark\n") == []
    assert changed_by("methods/bc.py", "UNUSED = 1\n") == ["bc"]
    assert changed_by("nets/dit.py", "UNUSED = 1\n") == ["dd", "dp"]
    assert changed_by("training.py", "UNUSED = 1\n") == ["bc", "dd", "dp"]
    assert changed_by("report/table1.py", "UNUSED = 1\n") == []


def test_dependencies_and_conda_specs_are_pinned_alike():
    def normal(text):
        return text.lower().replace("_", "-")

    pins = {normal(line) for line in (ROOT / "requirements.txt").read_text().splitlines()}
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    optional = project["optional-dependencies"]
    assert set(extras.IMPORTS) == set(optional) - {"all", "benchmarks", "dev"}
    for needed in chain(project["dependencies"], optional["dev"], *map(optional.get, extras.IMPORTS)):
        name = normal(re.split(r"[>=\[]", needed)[0])
        assert name in ("diffplay", "pip") or any(pin.startswith(f"{name}==") for pin in pins), needed
    for spec in set((ROOT / "envs").glob("*.yaml")) - {ROOT / "envs/smacv2.yaml"}:
        assert set(map(normal, conda_pins(spec.stem))) <= pins
        assert f"python={(ROOT / '.python-version').read_text()}" in spec.read_text()


@pytest.mark.parametrize("spec", ["experts", "demos", "train", "evaluate", "report"])
def test_a_conda_spec_has_what_its_rules_import(spec):
    """All that their modules import at the top, and where they make games, all that those need."""
    rules = "".join(path.read_text() for path in (ROOT / "workflow/rules").glob("*.smk"))
    stages = re.findall(rf'envs/{spec}.yaml"(?:(?!conda:).)*?code\("(\S+)"', rules, re.DOTALL)
    reports = [command.module for command in COMMANDS.values() if command.module.startswith("report")]
    modules = [f"diffplay.{name}" for name in ["cli", "origin", *(reports if spec == "report" else stages)]]
    modules += {"train": map(method_module, METHODS), "experts": MODULES.values()}.get(spec, [])
    wanted = set()
    if spec in ("experts", "demos", "evaluate"):
        modules += map(game_module, GAMES)
        wanted = {name for game in GAMES.values() for name in extras.IMPORTS.get(game.extra("builtin"), [])}
    for module in (modules := list(dict.fromkeys(modules))):
        for node in source.syntax(module).body:
            if isinstance(node, ast.Import | ast.ImportFrom):
                names = [node.module] if isinstance(node, ast.ImportFrom) else [each.name for each in node.names]
                modules += [name for name in names if source.syntax(name) and name not in modules]
                wanted |= {name.partition(".")[0] for name in names}
    installed = [canonicalize_name(pin.partition("==")[0]) for pin in conda_pins(spec)]
    for name in installed:
        needed = (Requirement(each) for each in requires(name) or [])
        installed += {canonicalize_name(each.name) for each in needed if not each.marker} - set(installed)
    distributions = packages_distributions()
    for name in wanted - sys.stdlib_module_names - {"diffplay", "pip"}:
        assert set(map(canonicalize_name, distributions[name])) & set(installed), name
