"""Database triggers that refuse to change or delete a row of any model marked `append_only`."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.apps import apps
from django.db import connection, transaction
from django.db.models import Model

MESSAGE = "Trikon never changes or deletes this history."
POSTGRESQL_FUNCTION = f"""
    CREATE OR REPLACE FUNCTION trikon_append_only() RETURNS trigger LANGUAGE plpgsql AS $$
    BEGIN
        IF TG_OP = 'DELETE' AND TG_TABLE_NAME = current_setting('trikon.deleting_from', true) THEN
            RETURN NULL;
        END IF;
        RAISE integrity_constraint_violation USING MESSAGE = '{MESSAGE}';
    END $$
"""


def _trigger_definitions() -> dict[str, tuple[str, str]]:
    """Each trigger's name, with its table and the statement that creates it."""
    existing = set(connection.introspection.table_names())
    wanted = {}
    for model in apps.get_models():
        table = model._meta.db_table
        if not getattr(model, "append_only", False) or table not in existing:
            continue
        if connection.vendor == "postgresql":
            bodies = {
                "change": f"UPDATE OR DELETE OR TRUNCATE ON {table} EXECUTE FUNCTION trikon_append_only()"
            }
        else:
            abort = f"BEGIN SELECT RAISE(ABORT, '{MESSAGE}'); END"
            bodies = {
                "update": f"UPDATE ON {table} {abort}",
                "delete": f"DELETE ON {table} {abort}",
                # INSERT OR REPLACE deletes the old row without firing the delete trigger.
                "replace": f"INSERT ON {table} WHEN {_conflict_sql(model)} {abort}",
            }
        for event, body in bodies.items():
            name = f"{table}_no_{event}"
            wanted[name] = (table, f"CREATE TRIGGER {name} BEFORE {body}")
    return wanted


def _conflict_sql(model: type[Model]) -> str:
    """SQL that is true when the new row has the id, or any unique value, of an existing one."""
    meta: Any = model._meta
    groups = [[field.column] for field in meta.concrete_fields if field.unique]
    groups += [[meta.get_field(name).column for name in c.fields] for c in meta.total_unique_constraints]
    tests = (" AND ".join(f'"{column}" = NEW."{column}"' for column in group) for group in groups)
    return " OR ".join(f"EXISTS (SELECT 1 FROM {meta.db_table} WHERE {test})" for test in tests)


def missing_triggers() -> list[str]:
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute("SELECT tgname FROM pg_trigger WHERE NOT tgisinternal AND tgenabled <> 'D'")
        else:
            cursor.execute("SELECT name FROM sqlite_master WHERE type = 'trigger'")
        present = {name for (name,) in cursor.fetchall()}
    return sorted(set(_trigger_definitions()) - present)


def install_triggers(**_signal: object) -> None:
    """Runs after every `migrate`, because SQLite drops a table's triggers when it rebuilds the table."""
    wanted = _trigger_definitions()
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute(POSTGRESQL_FUNCTION)
        for name in missing_triggers():
            table, statement = wanted[name]
            # On PostgreSQL it may be there, but disabled.
            cursor.execute(_drop_sql(name, table))
            cursor.execute(statement)


def _drop_sql(name: str, table: str) -> str:
    return f"DROP TRIGGER IF EXISTS {name}" + (f" ON {table}" if connection.vendor == "postgresql" else "")


@contextmanager
def allowing_deletion(model: type[Model]) -> Iterator[None]:
    """Allow deleting practice games' rows. The trigger is off for this transaction alone."""
    table = model._meta.db_table
    with transaction.atomic(), connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute("SELECT set_config('trikon.deleting_from', %s, true)", [table])
            yield
            cursor.execute("SELECT set_config('trikon.deleting_from', '', true)")
        else:
            name = f"{table}_no_delete"
            cursor.execute(f"DROP TRIGGER {name}")
            yield
            cursor.execute(_trigger_definitions()[name][1])


def lift_triggers() -> None:
    """For tests and benchmarks: `flush` cannot empty a table that has these triggers."""
    with connection.cursor() as cursor:
        for name, (table, _statement) in _trigger_definitions().items():
            cursor.execute(_drop_sql(name, table))
