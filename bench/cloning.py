"""Copying one played tournament in bulk SQL, a day later each time and with other players in its seats."""

from typing import Any, NamedTuple

from django.apps import apps
from django.core.management.color import no_style
from django.db import connection
from django.db.models import DateTimeField, Field, Max, Model

from league.audit.models import AuditEntry
from league.ledger.models import Account, Posting
from league.players.models import Player
from league.seasons import models as seasons
from tournaments.events.models import Entry, Round, Tournament
from tournaments.tables.models import Hand

APPS = ("audit", "ledger", "seasons", "tables", "events", "payouts")
WORKED_OUT_AFTERWARDS = (
    *(seasons.TableLine, seasons.Award),
    *(seasons.Rating, seasons.RatingStep, seasons.RatingLock),
)
LISTS_OF_IDS = {(Hand, "players"): Player, (Round, "seating"): Entry, (Round, "byes"): Entry}
NAMED_FOR_THE_TOURNAMENT = {
    "key": ("pool:{}", "issuer:table:{}"),
    "chips": ("table:{}",),
}

LastIds = dict[type[Model], int]


class Shift(NamedTuple):
    model: type[Model]
    first: int
    last: int
    by: int


def last_ids() -> LastIds:
    models = (m for app in APPS for m in apps.get_app_config(app).get_models(include_auto_created=True))
    return {
        model: model._base_manager.aggregate(last=Max("pk", default=0))["last"]
        for model in models
        if model not in WORKED_OUT_AFTERWARDS
    }


class Original:
    """The rows that were written since `before`. The `changing` players have consecutive ids."""

    def __init__(self, tournament: Tournament, before: LastIds, changing: list[Player]) -> None:
        self.tournament = tournament
        self.rows = {m: (before[m] + 1, last) for m, last in last_ids().items() if last > before[m]}
        accounts = Account.objects.filter(kind=Account.Kind.MEMBER, player__in=changing).order_by("pk")
        ids = list(accounts.values_list("pk", flat=True))
        self.changing = [(Player, changing[0].pk, changing[-1].pk), (Account, ids[0], ids[-1])]
        self.lists = {
            (model, name): list(model._base_manager.values_list(name, flat=True).order_by().distinct())
            for model, name in LISTS_OF_IDS
        }

    def copy(self, number: int, players_along: int) -> None:
        """Copies are numbered from 1. Members' balances, seasons and ratings are left to the caller."""
        shifts = [
            Shift(m, first, last, number * (last - first + 1)) for m, (first, last) in self.rows.items()
        ]
        shifts += [Shift(*run, players_along) for run in self.changing]
        with connection.cursor() as cursor:
            for model, (first, last) in self.rows.items():
                fields = model._meta.concrete_fields
                values = [self._value(field, number, shifts) for field in fields]
                table, columns = model._meta.db_table, ", ".join(f'"{field.column}"' for field in fields)
                cursor.execute(
                    f"INSERT INTO {table} ({columns}) SELECT {', '.join(sql for sql, _ in values)}"
                    f" FROM {table} WHERE id BETWEEN {first} AND {last} ORDER BY id",
                    [param for _, params in values for param in params],
                )

    def finish(self) -> None:
        with connection.cursor() as cursor:
            for statement in connection.ops.sequence_reset_sql(no_style(), list(self.rows)):
                cursor.execute(statement)

    def _value(self, field: Field, number: int, shifts: list[Shift]) -> tuple[str, list[Any]]:
        column, place = f'"{field.column}"', (field.model, field.name)
        if field.primary_key or field.is_relation:
            target = field.related_model or field.model
            cases = [f"WHEN {column} BETWEEN {a} AND {b} THEN {by}" for m, a, b, by in shifts if m is target]
            return (f"{column} + CASE {' '.join(cases)} ELSE 0 END" if cases else column), []
        if isinstance(field, DateTimeField):
            on_sqlite = connection.vendor == "sqlite"
            return (
                f"datetime({column}, '+{number} days')" if on_sqlite else f"{column} + '{number} days'"
            ), []
        old, new = self.tournament.pk, _shifted(self.tournament.pk, Tournament, shifts)
        if place in LISTS_OF_IDS:
            pairs = [(ids, _shifted(ids, LISTS_OF_IDS[place], shifts)) for ids in self.lists[place]]
        elif place == (AuditEntry, "subject_id"):
            pairs = [(old, new)]
        else:
            pairs = [(n.format(old), n.format(new)) for n in NAMED_FOR_THE_TOURNAMENT.get(field.name, ())]
        must_differ = place in (
            (Account, "key"),
            (Posting, "key"),
            (Tournament, "name"),
            (seasons.Night, "name"),
        )
        otherwise = f"{column} || ' {number}'" if must_differ else column
        if not pairs:
            return otherwise, []
        params = [field.get_db_prep_value(value, connection) for pair in pairs for value in pair]
        return f"CASE {column} {'WHEN %s THEN %s ' * len(pairs)}ELSE {otherwise} END", params


def _shifted(ids: Any, model: type[Model], shifts: list[Shift]) -> Any:
    if isinstance(ids, list):
        return [_shifted(one, model, shifts) for one in ids]
    return ids and ids + sum(by for m, first, last, by in shifts if m is model and first <= ids <= last)
