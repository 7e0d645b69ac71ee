"""Which players' and nights' pages may have changed, found without running each page's queries.

Such a page is passed over while the rows that point at its subject are as they were, and the club's history
has only grown. Anything else, such as a new name, a corrected night or a staff act that is not about one
tournament, has every page's queries run again. So has the first run of each day.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from datetime import date
from typing import Any, NamedTuple
from zlib import crc32

from django.apps import apps
from django.db import connection
from django.db.models import Count, Max, Model
from django.utils import timezone

from league.audit.models import AuditEntry
from league.players.club import club_zone
from league.players.models import Player
from league.seasons.models import Night, Season, TableLine
from tournaments.events.models import Tournament
from tournaments.publishing.models import ASKED_TO_PUBLISH

Subject = tuple[type[Model], int]
Tables = frozenset[tuple[type[Model], str]]
"""The tables that the pages of each kind of subject read."""
SUBJECTS: dict[str, type[Model]] = {"players": Player, "nights": Night, "tournaments": Tournament}
SUBJECT_IN_ADDRESS = re.compile(rf"/({'|'.join(SUBJECTS)})/(\d+)/")
DEPEND_ON_OTHERS: dict[type[Model], set[str]] = {TableLine: {"place", "movement"}}
"""A night changes these for those who did not play, so a published record shows only their final values."""


class State(NamedTuple):
    day: date
    last_act: int
    act_count: int
    tables: Tables
    history: dict[Subject, int]
    """Checksums of what any page may show: each member, season and night."""
    own: dict[Subject, int]
    """Checksums of what only the subject's pages show."""


def subject_of(address: str) -> Subject | None:
    found = SUBJECT_IN_ADDRESS.search(address)
    return (SUBJECTS[found[1]], int(found[2])) if found else None


def tables_read(statements: Iterable[tuple[type[Model], str]]) -> Tables:
    return frozenset(
        (kind, table) for kind, sql in set(statements) for table in re.findall(r'(?:FROM|JOIN) "(\w+)"', sql)
    )


def read_state(tables: Tables) -> State:
    history: Counter[Subject] = Counter()
    own: Counter[Subject] = Counter()
    read = {table for _kind, table in tables}
    for model in apps.get_models():
        table = model._meta.db_table
        # Each column that names a subject, with its kind and where its checksums go.
        keys: list[tuple[str | None, Any, Counter[Subject]]] = []
        if model in (Player, Season, Night, Tournament):
            keys.append(("id", model, own if model is Tournament else history))
        for field in model._meta.fields:
            if field.related_model is Night and model is not Tournament and table in read:
                keys.append((field.column, Night, history))
            elif field.related_model is not Night and (field.related_model, table) in tables:
                keys.append((field.column, field.related_model, own))
        if not keys:
            continue
        rows = _rows(model, [column for column, _kind, _sums in keys])
        checksums = [crc32(repr(row).encode()) for row in rows]
        for position, (_column, kind, sums) in enumerate(keys):
            by_id: defaultdict[int, int] = defaultdict(int)
            for row, checksum in zip(rows, checksums, strict=True):
                by_id[row[position]] += checksum
            sums.update({(kind, pk): total for pk, total in by_id.items()})
    acts = AuditEntry.objects.aggregate(last=Max("pk", default=0), count=Count("pk"))
    return State(
        timezone.localdate(timezone=club_zone()),
        acts["last"],
        acts["count"],
        tables,
        dict(history),
        dict(own),
    )


def changed_subjects(before: State, now: State) -> Collection[Subject] | None:
    """None if any page may have changed."""
    if before.day != now.day or before.history.items() - now.history.items():
        return None
    # On PostgreSQL an act may be committed after one with a higher id.
    if AuditEntry.objects.filter(pk__lte=before.last_act).count() != before.act_count:
        return None
    acted_on = set(_tournaments_acted_on(before.last_act))
    if None in acted_on:
        return None
    # Play changes rows that do not point at the tournament, such as seats and stacks.
    in_play = Tournament.objects.listed().filter(finished_at=None).values_list("pk", flat=True)
    changed = {subject for subject, _checksum in before.own.items() ^ now.own.items()}
    changed |= now.history.keys() - before.history.keys()
    return changed | {(Tournament, pk) for pk in (*acted_on, *in_play) if pk}


def _rows(model: type[Model], first: list[str | None]) -> list[tuple[Any, ...]]:
    """Without their ids, since some tables are written afresh after each night."""
    left_out = DEPEND_ON_OTHERS.get(model, set())
    fields = [field for field in model._meta.fields if not field.primary_key and field.name not in left_out]
    columns = dict.fromkeys([*first, *(field.column for field in fields)])
    names = ", ".join(f'"{column}"' for column in columns)
    with connection.cursor() as cursor:
        cursor.execute(f'SELECT {names} FROM "{model._meta.db_table}"')
        return list(cursor.fetchall())


def _tournaments_acted_on(since: int) -> Iterator[int | None]:
    """For each later entry of the audit trail, its tournament's id, or None if it is not about one."""
    models = {model._meta.label_lower: model for model in apps.get_models()}
    entries = AuditEntry.objects.filter(pk__gt=since).exclude(act=ASKED_TO_PUBLISH)
    for label, pk in set(entries.values_list("subject_type", "subject_id")):
        model = models.get(label)
        if model is Tournament:
            yield pk
        elif model and hasattr(model, "tournament_id"):
            yield model._default_manager.filter(pk=pk).values_list("tournament_id", flat=True).first()
        else:
            yield None
