"""The queries of a move, compiled once. Everywhere else, use the ORM.

Building a query's SQL, and planning it on PostgreSQL, costs several times more than running it, and with the
ORM alone a move costs twice as much (docs/performance.md). This module relies on Django's internals, so an
import rule in pyproject.toml lists who may use it. Run its tests first after upgrading Django.
"""

# ruff: noqa: SLF001

from collections.abc import Callable, Sequence
from functools import cache, wraps
from typing import Any, TypeVar

from django.core.exceptions import EmptyResultSet
from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Field, Model, QuerySet
from django.db.models.base import ModelState
from django.db.models.query import ModelIterable

Row = TypeVar("Row")
FIRST_PLACEHOLDER = 1_900_000_000
"""Arguments are replaced by numbers from here up, so that their places among the parameters can be found."""
MAX_ITEMS = 16
"""Each number of arguments or rows is a statement of its own, so more than this are left to the ORM."""


def prepared(build: Callable[..., "QuerySet[Any, Row]"]) -> Callable[..., list[Row]]:
    """Turn a function that builds a queryset, of models or of tuples, into one that returns its rows.

    Its arguments are integers or strings that it passes unchanged to exact or `in` lookups. Any other value
    in the query, such as `timezone.now()`, would be frozen at the first call, and so raises `TypeError`.
    """

    @cache
    def compiled(vendor: str, kinds: tuple[type, ...]) -> "CompiledQuery | None":
        placeholders = [kind(FIRST_PLACEHOLDER + at) for at, kind in enumerate(kinds)]
        try:
            return CompiledQuery(build(*placeholders), placeholders)
        except EmptyResultSet:
            if kinds:
                raise TypeError("A prepared query's arguments must be ids, or as wide.") from None
            return None

    @wraps(build)
    def run(*arguments: int | str) -> list[Row]:
        if not all(map(_could_be_stored, arguments)):
            return []
        if len(arguments) > MAX_ITEMS:
            return list(build(*arguments))
        connection = connections[DEFAULT_DB_ALIAS]
        query = compiled(connection.vendor, tuple(map(type, arguments)))
        return query.rows(connection, arguments) if query else []

    return run


def _could_be_stored(value: int | str) -> bool:
    return "\0" not in value if isinstance(value, str) else -(2**63) <= value < 2**63


def _cursor(connection: Any) -> Any:
    """On PostgreSQL, psycopg's own cursor: it binds parameters on the server, which then keeps the plan."""
    cursor = connection.cursor()
    # Django's log of queries cannot read a prepared statement back.
    if connection.vendor == "postgresql" and not connection.queries_logged:
        cursor.cursor = connection.Database.Cursor(connection.connection)
    return cursor


class CompiledQuery:
    def __init__(self, queryset: Any, placeholders: list[object]) -> None:
        compiler = queryset.query.get_compiler(DEFAULT_DB_ALIAS)
        self.sql, parameters = compiler.as_sql()
        if set(parameters) != set(placeholders):
            raise TypeError("A prepared query must use each argument as it is given, and no other value.")
        self.argument_order = [placeholders.index(parameter) for parameter in parameters]
        columns = [column for column, _sql, _alias in compiler.select]
        self.converters = compiler.get_converters(columns).items()
        of_models = issubclass(queryset._iterable_class, ModelIterable)
        self.make = InstanceBuilder(compiler.klass_info, columns).make if of_models else tuple

    def rows(self, connection: Any, arguments: Sequence[object]) -> list[Any]:
        with _cursor(connection) as cursor:
            cursor.execute(self.sql, [arguments[index] for index in self.argument_order])
            return [self._read(list(row), connection) for row in cursor.fetchall()]

    def _read(self, row: list[Any], connection: Any) -> Any:
        for at, (converters, column) in self.converters:
            for convert in converters:
                row[at] = convert(row[at], column, connection)
        return self.make(row)


class InstanceBuilder:
    """Makes an instance and its `select_related` ones as unpickling does, with no `__init__` or signal."""

    def __init__(self, klass_info: dict[str, Any], columns: list[Any]) -> None:
        self.model = klass_info["model"]
        self.places = {columns[at].target.attname: at for at in klass_info["select_fields"]}
        self.pk_at = self.places[self.model._meta.pk.attname]
        self.related = [
            (InstanceBuilder(related, columns), related["local_setter"], related["remote_setter"])
            for related in klass_info.get("related_klass_infos", ())
        ]

    def make(self, row: list[Any]) -> Any:
        if row[self.pk_at] is None:
            return None
        instance = self.model.__new__(self.model)
        vars(instance).update({name: row[at] for name, at in self.places.items()})
        state = instance._state = ModelState()
        state.adding, state.db = False, DEFAULT_DB_ALIAS
        for builder, set_here, set_there in self.related:
            other = builder.make(row)
            set_here(instance, other)
            if other is not None:
                set_there(other, instance)
        return instance


def update_rows(instances: Sequence[Model], names: tuple[str, ...]) -> None:
    """As `save(update_fields=names)` on each, for plain values."""
    if instances:
        fields, sql = _update(type(instances[0]), names)
        connection = connections[DEFAULT_DB_ALIAS]
        rows = [[*_values(instance, fields, connection), instance.pk] for instance in instances]
        with _cursor(connection) as cursor:
            if len(rows) == 1:
                cursor.execute(sql, rows[0])
            else:
                cursor.executemany(sql, rows)


def update_row(instance: Model, names: tuple[str, ...]) -> None:
    update_rows([instance], names)


def insert_rows(instances: Sequence[Model]) -> None:
    """As `bulk_create`, for plain values. The instances need not learn their ids."""
    if len(instances) > MAX_ITEMS:
        type(instances[0])._base_manager.bulk_create(instances)
    elif instances:
        fields, sql, one_row = _insert(type(instances[0]))
        connection = connections[DEFAULT_DB_ALIAS]
        values = [value for instance in instances for value in _values(instance, fields, connection)]
        with _cursor(connection) as cursor:
            cursor.execute(sql + ", ".join([one_row] * len(instances)), values)


def insert_row(instance: Model) -> None:
    """As `save()` on a new instance of plain values, which learns its id."""
    fields, sql, one_row = _insert(type(instance))
    connection = connections[DEFAULT_DB_ALIAS]
    with _cursor(connection) as cursor:
        if connection.vendor == "postgresql":
            cursor.execute(f'{sql}{one_row} RETURNING "id"', _values(instance, fields, connection))
            [instance.pk] = cursor.fetchone()
        else:
            cursor.execute(sql + one_row, _values(instance, fields, connection))
            instance.pk = cursor.lastrowid
    instance._state.adding, instance._state.db = False, DEFAULT_DB_ALIAS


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
