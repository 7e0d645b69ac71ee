"""Rules of the layout that the linters cannot see."""

import ast
import re
import tomllib
from collections import defaultdict
from pathlib import Path

from django.apps import apps
from django.core.management import call_command
from django.db import models
from django.urls import get_resolver

from league import hooks
from league.live.jobs import JOB_FUNCTIONS
from league.live.models import Job
from tests.harness.processes import ROOT


def heights():
    """Each app's place in the import layers of pyproject.toml. Higher apps compare as greater."""
    contracts = tomllib.loads(Path(ROOT, "pyproject.toml").read_text())["tool"]["importlinter"]["contracts"]
    return {
        f"{package}.{name.strip(' ()')}": (["league", "tournaments"].index(package), height)
        for contract in contracts
        for package in contract.get("containers", ())
        if package in ("league", "tournaments")
        for height, layer in enumerate(reversed(contract["layers"]))
        for name in re.split("[|:]", layer)
    }


def test_foreign_keys_point_downwards_only():
    height = heights()
    keys = [
        (str(field), model._meta.app_config.name, field.related_model._meta.app_config.name)
        for model in apps.get_models()
        for field in (*model._meta.local_fields, *model._meta.local_many_to_many)
        if field.related_model
    ]
    across = [(key, own, other) for key, own, other in keys if own != other and other in height]
    assert ("league.ledger", "league.players") in {(own, other) for _, own, other in across}
    assert [key for key, own, other in across if own in height and height[own] < height[other]] == []
    level = {frozenset((own, other)) for _, own, other in across if height.get(own) == height[other]}
    assert level == {frozenset(("tournaments.events", "tournaments.tables"))}


def test_no_two_classes_share_a_name():
    """A nested class, such as `Meta` or `Ruling.Kind`, is always named with its owner, and may repeat."""
    modules = defaultdict(list)
    for package in ("games", "league", "tournaments"):
        for path in Path(ROOT, package).rglob("*.py"):
            for node in ast.parse(path.read_text(encoding="utf-8")).body:
                if isinstance(node, ast.ClassDef):
                    modules[node.name].append(str(path.relative_to(ROOT)))
    del modules["Command"], modules["Migration"]  # Django requires these names.
    assert {name: paths for name, paths in modules.items() if len(paths) > 1} == {}


def test_the_migrations_hold_every_change_to_the_models(db, capsys):
    call_command("makemigrations", check=True, dry_run=True)
    assert "No changes detected" in capsys.readouterr().out


def test_djangos_own_checks_find_nothing(capsys):
    call_command("check", fail_level="WARNING")
    assert "no issues" in capsys.readouterr().out


def names_used(path):
    """Attributes, and the parts of every lookup that is a keyword or a string given to a query."""
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Attribute):
            yield node.attr
        elif isinstance(node, ast.Call):
            called = getattr(node.func, "attr", None) or getattr(node.func, "id", "")
            is_query = hasattr(models.QuerySet, called) or hasattr(models, called)
            strings = [arg.value for arg in node.args if is_query and isinstance(arg, ast.Constant)]
            for lookup in [*strings, *(keyword.arg for keyword in node.keywords)]:
                yield from str(lookup).lstrip("-").split("__")


def test_no_app_reads_a_higher_one_through_a_reverse_relation():
    """It goes by name, so it cannot judge a name that a field within the app's reach has too."""
    height, found = heights(), []
    fields = [
        (field, height[model._meta.app_config.name], height.get(other and other._meta.app_config.name, ()))
        for model in apps.get_models()
        if model._meta.app_config.name in height
        for field in model._meta.get_fields()
        for other in [field.related_model]
    ]
    for app, own in height.items():
        in_reach = [(field.name, target > own) for field, source, target in fields if source <= own]
        upward = {name for name, up in in_reach if up} - {name for name, up in in_reach if not up}
        assert app != "tournaments.payouts" or "rulings" in upward
        for path in Path(ROOT, *app.split(".")).rglob("*.py"):
            if "migrations" not in path.parts:
                found += [(str(path.relative_to(ROOT)), name) for name in upward & set(names_used(path))]
    assert found == []


def sources(*patterns):
    paths = [path for pattern in patterns for path in Path(ROOT).glob(pattern)]
    return {
        str(path.relative_to(ROOT).as_posix()): path.read_text("utf-8")
        for path in paths
        if "migrations" not in path.parts
    }


def test_the_club_names_no_module_model_or_address_of_tournaments():
    """Only the settings and the root URLconf may, and the site's own frame in `templates/frame`."""
    labels = [app.label for app in apps.get_app_configs() if app.name.startswith("tournaments.")]
    spaces = {
        space
        for included in get_resolver().url_patterns
        if getattr(getattr(included, "urlconf_name", None), "__name__", "").startswith("tournaments.")
        for one in (included, *included.url_patterns)
        if (space := getattr(one, "namespace", None))
    }
    assert {"lobby", "payouts", "api"} <= spaces
    apps_above, spaces_above = "|".join(labels), "|".join(spaces)
    naming = re.compile(
        rf"""["'](tournaments\.\w|({spaces_above}):[a-z]|(admin:)?({apps_above})[./]\w|admin:({apps_above})_)"""
    )
    templates = [
        f"templates/{folder}/**/*.html" for folder in ("admin", "club_desk", "imports", "ledger", "players")
    ]
    found = {name for name, text in sources("league/**/*.py", *templates).items() if naming.search(text)}
    assert found == {"league/site/settings.py", "league/site/urls.py"}


def test_no_code_changes_a_setting_or_imports_by_dotted_name():
    misuse = re.compile(r"(?<![\w.])settings\.[A-Z_]+(\[.*\])* [|+]?= |override_settings|import_string")
    assert [
        name for name, text in sources("league/**/*.py", "tournaments/**/*.py").items() if misuse.search(text)
    ] == []


def test_every_hook_and_job_has_its_function():
    declared = {name: hook for name, hook in vars(hooks).items() if isinstance(hook, hooks.Hook)}
    assert declared and [name for name, hook in declared.items() if not hasattr(hook, "function")] == []
    assert set(JOB_FUNCTIONS) == set(Job.Kind)
