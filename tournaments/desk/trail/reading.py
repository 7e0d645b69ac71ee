"""Putting names to ids. They are looked up now, so a renamed or anonymised member shows as such."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from django.apps import apps
from django.db.models import Model
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from league.audit.models import AuditEntry
from league.ledger.models import Account, Posting
from league.ledger.statements import account_name
from league.players.models import Player, User
from tournaments.desk.trail.details import ABOUT_OTHERS, NAMED_AT_MOST, describe, players_in
from tournaments.events.models import Entry


class Act(NamedTuple):
    entry: AuditEntry
    who: str
    subject: str
    details: list[str]


def name_of(thing: Model) -> str:
    match thing:
        case Player() | User():
            return thing.full_label
        case Entry():
            return f"{thing.player.full_label} · {thing.tournament}"
        case Account():
            return account_name(thing)
        case Posting():
            return _("Posting %(id)s") % {"id": thing.pk}
    return str(thing)


def read(entries: Iterable[AuditEntry]) -> list[Act]:
    entries = list(entries)
    wanted: defaultdict[str, set[int]] = defaultdict(set)
    for entry in entries:
        wanted["players.user"].add(entry.actor_id or 0)
        wanted["players.player"].update(players_in(entry.details, NAMED_AT_MOST))
        for key, label in ABOUT_OTHERS.items():
            if isinstance(pk := entry.details.get(key), int):
                wanted[label].add(pk)
        if entry.subject_id:
            wanted[entry.subject_type].add(entry.subject_id)
    names = defaultdict(dict, {label: _names(label, ids) for label, ids in wanted.items()})
    return [
        Act(
            entry,
            names["players.user"].get(entry.actor_id, f"#{entry.actor_id}")
            if entry.actor_id
            else _("The site itself"),
            names[entry.subject_type].get(entry.subject_id, "") if entry.subject_id else "",
            describe(entry, names),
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
