"""An act of the trail in the reader's language, with members' names as they are today."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from django.apps import apps
from django.conf import settings
from django.db.models import Field, Model
from django.utils.text import capfirst
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from league.audit.models import AuditEntry
from league.formatting import grouped
from league.ledger.models import Account, Posting
from league.ledger.statements import account_name
from league.players.roles import Role

MAX_NAMED = 8
PLAYER_KEYS = ["player", "players", "chips", "points", "places", "debts"]
LABELS = {
    "player": _("Player"),
    "players": _("Players"),
    "chips": _("Chips"),
    "debts": _("In debt"),
    "points": _("Points"),
    "places": _("Places"),
    "tournament": _("Tournament"),
    "season": _("Season"),
    "division": _("Division"),
    "divisions": _("Divisions"),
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
    "added_chips": _("chips added by the club"),
    "team_share": _("teams' share of the pool, %"),
    "team_shares": _("team prize shares"),
    "name": _("name"),
    "fee_share": _("share of the fees, %"),
}
"""Any other key is shown as the subject's field of that name, or as it is."""
FIELD_ALIASES = {"best": "best_results", "least": "least_played", "active": "is_active"}
REWORDED_ACTS = {
    "Reversed a posting": _("Undid a movement of chips"),
    "Exported the journal": _("Exported the chip history"),
    "Exported the audit trail": _("Exported the record of who did what"),
    "Imported a roster": _("Imported a list of players"),
    "Set opening points": _("Set points carried over"),
    "Gave opening chips": _("Gave opening balances"),
    "Corrected opening chips": _("Corrected opening balances"),
    "Anonymised a member": _("Erased a member's personal details"),
}
"""A stored act can never change, so these are put in the club's words when they are read."""
Names = Mapping[str, Mapping[int, str]]


def act_in_words(act: str) -> str:
    return str(REWORDED_ACTS.get(act) or gettext(act))


def _by_player(key: str, value: Any) -> list[tuple[int, Any]]:
    """The ids of the players in a detail, each with its figure if it has one. A mere count gives none."""
    if key == "player":
        return [(value, None)] if isinstance(value, int) else []
    if key not in PLAYER_KEYS or not isinstance(value, list | dict):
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


def _describe_details(entry: AuditEntry, names: Names) -> list[str]:
    model = apps.get_model(entry.subject_type or "players.player")
    fields = {field.name: field for field in model._meta.concrete_fields}
    return [
        f"{capfirst(str(LABELS.get(key) or _label(key, fields)))}: "
        f"{_format_detail(key, value, fields, names)}"
        for key, value in entry.details.items()
        if value not in (None, "")
    ]


def _label(key: str, fields: Mapping[str, Field]) -> str:
    field = fields.get(FIELD_ALIASES.get(key, key))
    return str(field.verbose_name) if field else key.replace("_", " ")


def _format_detail(key: str, value: Any, fields: Mapping[str, Field], names: Names) -> str:
    if players := _by_player(key, value):
        named = [
            names["players.player"][pk] + ("" if figure is None else f" ({_format_number(figure)})")
            for pk, figure in players[:MAX_NAMED]
        ]
        return ", ".join(named) + (f" +{len(players) - len(named)}" if len(players) > len(named) else "")
    if isinstance(value, dict):
        return ", ".join(
            f"{_label(name, fields)} → {_format_value(name, one, fields)}" for name, one in value.items()
        )
    if isinstance(value, list):
        return ", ".join(
            _label(one, fields) if key == "fields" else _format_value(key, one, fields) for one in value
        )
    if key in settings.AUDIT_DETAIL_MODELS and isinstance(value, int):
        return names[settings.AUDIT_DETAIL_MODELS[key]][value]
    return _format_value(key, value, fields)


def _format_value(key: str, value: Any, fields: Mapping[str, Field]) -> str:
    if isinstance(value, bool):
        return str(_("yes") if value else _("no"))
    choices = Role.choices if key == "roles" else getattr(fields.get(key), "flatchoices", ())
    return str(next((label for choice, label in choices if choice == value), _format_number(value)))


def _format_number(value: object) -> str:
    return grouped(value) if isinstance(value, int) else str(value)


class DescribedAct(NamedTuple):
    entry: AuditEntry
    who: str
    subject: str
    details: list[str]

    @property
    def what(self) -> str:
        return act_in_words(self.entry.act)


def name_of(thing: Model) -> str:
    """A model whose name for the public may hide a member's has a `full_label` for staff."""
    match thing:
        case Account():
            return account_name(thing)
        case Posting():
            return thing.label
    return str(getattr(thing, "full_label", thing))


def describe_entries(entries: Iterable[AuditEntry]) -> list[DescribedAct]:
    entries = list(entries)
    wanted: defaultdict[str, set[int]] = defaultdict(set)
    for entry in entries:
        wanted["players.user"].add(entry.actor_id or 0)
        wanted["players.player"].update(players_in(entry.details, MAX_NAMED))
        for key, label in settings.AUDIT_DETAIL_MODELS.items():
            if isinstance(pk := entry.details.get(key), int):
                wanted[label].add(pk)
        if entry.subject_id:
            wanted[entry.subject_type].add(entry.subject_id)
    names = defaultdict(dict, {label: _names(label, ids) for label, ids in wanted.items()})
    return [
        DescribedAct(
            entry,
            names["players.user"].get(entry.actor_id, f"#{entry.actor_id}")
            if entry.actor_id
            else gettext("The site itself"),
            names[entry.subject_type].get(entry.subject_id, "") if entry.subject_id else "",
            _describe_details(entry, names),
        )
        for entry in entries
    ]


def _names(label: str, ids: set[int]) -> dict[int, str]:
    model = apps.get_model(label)
    keys = [field.name for field in model._meta.concrete_fields if field.is_relation]
    keys += [f"{key}__player" for key in keys if key == "entry"]
    found = model._default_manager.prefetch_related(*keys).in_bulk(ids)
    gone = capfirst(model._meta.verbose_name)
    return {pk: name_of(found[pk]) if pk in found else f"{gone} #{pk}" for pk in ids}
