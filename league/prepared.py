"""Queries for a move, and for a whole room being taken to its tables, compiled once.

Django builds a query's SQL anew each time, which costs several times more than running it.
Everywhere else, use the ORM as it is.
"""

from collections.abc import Callable, Sequence
from functools import cache, wraps
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Field, Model, QuerySet
from django.db.models.query import ModelIterable, get_related_populators

Row = TypeVar("Row")
STAND_IN = 1_900_000_000
"""Arguments are replaced by numbers from here up, so that their places among the parameters can be found."""


def prepared(build: Callable[..., "QuerySet[Any, Row]"]) -> Callable[..., list[Row]]:
    """Turn a function that builds a queryset, of models or of tuples, into one that returns its rows.

    Its arguments are integers or strings that it passes unchanged to exact or `in` lookups.
    All else in the query is fixed at the first call.
    """

    @cache
    def compiled(vendor: str, kinds: tuple[type, ...]) -> "Compiled":
        stand_ins = [kind(STAND_IN + at) for at, kind in enumerate(kinds)]
        return Compiled(build(*stand_ins), stand_ins)

    @wraps(build)
    def run(*arguments: int | str) -> list[Row]:
        if not all(map(_could_be_stored, arguments)):
            return []
        connection = connections[DEFAULT_DB_ALIAS]
        return compiled(connection.vendor, tuple(map(type, arguments))).rows(connection, arguments)

    return run


def _could_be_stored(value: int | str) -> bool:
    return "\0" not in value if isinstance(value, str) else -(2**63) <= value < 2**63


class Compiled:
    def __init__(self, queryset: Any, stand_ins: list[object]) -> None:
        compiler = queryset.query.get_compiler(DEFAULT_DB_ALIAS)
        self.sql, self.parameters = compiler.as_sql()
        self.places = {at: stand_ins.index(one) for at, one in enumerate(self.parameters) if one in stand_ins}
        if len(set(self.places.values())) != len(stand_ins):
            raise TypeError("A prepared query must use each of its arguments as it is given.")
        columns = [column for column, _sql, _alias in compiler.select]
        self.converters = compiler.get_converters(columns).items()
        self.model = queryset.model if issubclass(queryset._iterable_class, ModelIterable) else None
        if self.model:
            self.names = [columns[at].target.attname for at in compiler.klass_info["select_fields"]]
            self.related = get_related_populators(compiler.klass_info, compiler.select, DEFAULT_DB_ALIAS)  # type: ignore[call-arg]

    def rows(self, connection: Any, arguments: Sequence[object]) -> list[Any]:
        parameters = list(self.parameters)
        for at, argument in self.places.items():
            parameters[at] = arguments[argument]
        with connection.cursor() as cursor:
            cursor.execute(self.sql, parameters)
            return [self._read(list(row), connection) for row in cursor.fetchall()]

    def _read(self, row: list[Any], connection: Any) -> Any:
        for at, (converters, column) in self.converters:
            for convert in converters:
                row[at] = convert(row[at], column, connection)
        if self.model is None:
            return tuple(row)
        instance = self.model.from_db(DEFAULT_DB_ALIAS, self.names, row[: len(self.names)])
        for populator in self.related:
            populator.populate(row, instance)
        return instance


def update_row(instance: Model, names: tuple[str, ...]) -> None:
    """As `save(update_fields=names)`, for plain values."""
    fields, sql = _update(type(instance), names)
    connection = connections[DEFAULT_DB_ALIAS]
    with connection.cursor() as cursor:
        cursor.execute(sql, [*_values(instance, fields, connection), instance.pk])


def insert_rows(instances: Sequence[Model]) -> None:
    """As `bulk_create`, for a few rows of plain values. The instances do not learn their ids."""
    if instances:
        fields, sql, one_row = _insert(type(instances[0]))
        connection = connections[DEFAULT_DB_ALIAS]
        values = [value for instance in instances for value in _values(instance, fields, connection)]
        with connection.cursor() as cursor:
            cursor.execute(sql + ", ".join([one_row] * len(instances)), values)


def _values(instance: Model, fields: list[Field], connection: Any) -> list[Any]:
    return [field.get_db_prep_save(getattr(instance, field.attname), connection) for field in fields]


@cache
def _update(model: type[Model], names: tuple[str, ...]) -> tuple[list[Field], str]:
    fields = [field for field in model._meta.fields if field.name in names]
    if len(fields) != len(names):
        raise TypeError(f"{model.__name__} lacks one of {names}.")
    columns = ", ".join(f'"{field.column}" = %s' for field in fields)
    return fields, f'UPDATE "{model._meta.db_table}" SET {columns} WHERE "id" = %s'


@cache
def _insert(model: type[Model]) -> tuple[list[Field], str, str]:
    fields = [field for field in model._meta.fields if not field.primary_key]
    columns = ", ".join(f'"{field.column}"' for field in fields)
    return (
        fields,
        f'INSERT INTO "{model._meta.db_table}" ({columns}) VALUES ',
        f"({', '.join(['%s'] * len(fields))})",
    )
