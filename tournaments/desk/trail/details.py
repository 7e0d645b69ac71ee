"""An entry's details in the reader's language."""

from collections.abc import Mapping
from typing import Any

from django.apps import apps
from django.db.models import Field
from django.utils.text import capfirst
from django.utils.translation import gettext_lazy as _

from league.audit.models import AuditEntry
from league.figures import grouped
from league.players.roles import Role

NAMED_AT_MOST = 8
ABOUT_PLAYERS = ["player", "players", "chips", "points", "places"]
ABOUT_OTHERS = {"tournament": "events.tournament", "season": "seasons.season", "hand": "tables.hand"}
LABELS = {
    "player": _("Player"),
    "players": _("Players"),
    "chips": _("Chips"),
    "points": _("Points"),
    "places": _("Places"),
    "tournament": _("Tournament"),
    "season": _("Season"),
    "hand": _("The hand"),
    "fields": _("What changed"),
    "settings": _("What changed"),
    "roles": _("Roles"),
    "round": _("Round"),
    "table": _("Table"),
    "minutes": _("Minutes"),
    "day": _("Date"),
    "added": _("New"),
    "updated": _("Updated"),
    "skipped": _("Skipped"),
    "difference": _("Difference"),
    "result": _("Result"),
    "entries": _("entries"),
    "top": _("Places"),
    "merged": _("Earlier record"),
    "file": _("A file"),
    "shares": _("prize shares"),
    "fee_share": _("share of the fees, %"),
}
"""Any other key is shown as the subject's field of that name, or as it is."""
ALIASES = {"best": "best_results", "least": "least_played", "active": "is_active"}
Names = Mapping[str, Mapping[int, str]]


def _by_player(key: str, value: Any) -> list[tuple[int, Any]]:
    """The players that a detail names: one id, a list of them, or each with a figure. A count names none."""
    if key == "player":
        return [(value, None)] if isinstance(value, int) else []
    if key not in ABOUT_PLAYERS or not isinstance(value, list | dict):
        return []
    items = value.items() if isinstance(value, dict) else value
    return [(one, None) if isinstance(one, int) else (int(one[0]), one[1]) for one in items]


def players_in(details: Mapping[str, Any], most: int | None = None) -> list[int]:
    return [pk for key, value in details.items() for pk, _beside in _by_player(key, value)[:most]]


def amounts_in(details: Mapping[str, Any]) -> list[int]:
    """The chips that an act names, in all or for each player, without their signs."""
    chips = details.get("chips")
    figures = [figure for _pk, figure in _by_player("chips", chips)] or [chips]
    return [abs(figure) for figure in figures if isinstance(figure, int)]


def describe(entry: AuditEntry, names: Names) -> list[str]:
    model = apps.get_model(entry.subject_type or "players.player")
    fields = {field.name: field for field in model._meta.concrete_fields}
    return [
        f"{capfirst(str(LABELS.get(key) or _label(key, fields)))}: {_show(key, value, fields, names)}"
        for key, value in entry.details.items()
        if value not in (None, "")
    ]


def _label(key: str, fields: Mapping[str, Field]) -> str:
    field = fields.get(ALIASES.get(key, key))
    return str(field.verbose_name) if field else key.replace("_", " ")


def _show(key: str, value: Any, fields: Mapping[str, Field], names: Names) -> str:
    if players := _by_player(key, value):
        named = [
            names["players.player"][pk] + ("" if figure is None else f" ({_figure(figure)})")
            for pk, figure in players[:NAMED_AT_MOST]
        ]
        return ", ".join(named) + (f" +{len(players) - len(named)}" if len(players) > len(named) else "")
    if isinstance(value, dict):
        return ", ".join(
            f"{_label(name, fields)} → {_plain(name, one, fields)}" for name, one in value.items()
        )
    if isinstance(value, list):
        return ", ".join(
            _label(one, fields) if key == "fields" else _plain(key, one, fields) for one in value
        )
    if key in ABOUT_OTHERS and isinstance(value, int):
        return names[ABOUT_OTHERS[key]][value]
    return _plain(key, value, fields)


def _plain(key: str, value: Any, fields: Mapping[str, Field]) -> str:
    if isinstance(value, bool):
        return str(_("yes") if value else _("no"))
    choices = Role.choices if key == "roles" else getattr(fields.get(key), "flatchoices", ())
    return str(next((label for choice, label in choices if choice == value), _figure(value)))


def _figure(value: object) -> str:
    return grouped(value) if isinstance(value, int) else str(value)
