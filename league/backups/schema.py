"""The database's tables and id sequences, as a given set of migrations defines them."""

from collections.abc import Iterable
from functools import cache

from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import AutoField, Model
from django.utils.translation import gettext as _

from league.refusals import Refused

Migration = tuple[str, str]
Tables = dict[str, type[Model]]

HOUSEKEEPING = {
    *("auth_group", "auth_permission", "django_content_type", "django_session"),
    *("ledger_check", "live_heartbeat", "site_signinattempt"),
}
"""Tables that have rows even before a club is set up."""


def require_known_migrations() -> None:
    if not are_known(MigrationRecorder(connection).applied_migrations()):
        message = _("A later Trikon has used this database; upgrade Trikon, then try again.")
        raise Refused(message, "newer_database")


def applied_migrations() -> list[Migration]:
    require_known_migrations()
    return sorted(MigrationLoader(connection).applied_migrations)


def are_known(migrations: Iterable[Migration]) -> bool:
    return set(migrations) <= _known_migrations()


@cache
def _known_migrations() -> frozenset[Migration]:
    """Reading them is slow, and a Celery worker asks at each new connection."""
    return frozenset(MigrationLoader(None).disk_migrations)


def tables_after(migrations: Iterable[Migration]) -> Tables:
    loader = MigrationLoader(None, replace_migrations=False)
    state = loader.graph.make_state(list(migrations), real_apps=loader.unmigrated_apps)
    models = state.apps.get_models(include_auto_created=True)
    return {
        model._meta.db_table: model
        for model in sorted(models, key=lambda model: model._meta.db_table)
        if model._meta.managed and not model._meta.proxy
    }


def create_tables(migrations: list[Migration]) -> Tables:
    """Create the tables in the shape that these migrations leave. Running each one would take seconds."""
    tables, recorder = tables_after(migrations), MigrationRecorder(connection)
    with connection.schema_editor() as editor:
        for model in tables.values():
            # A many-to-many table is created with its owner.
            if not model._meta.auto_created:
                editor.create_model(model)
    for migration in migrations:
        recorder.record_applied(*migration)
    return tables


def holds_data() -> bool:
    tables = set(connection.introspection.table_names()) - HOUSEKEEPING - {"django_migrations"}
    with connection.cursor() as cursor:
        for table in tables:
            cursor.execute(f"SELECT 1 FROM {connection.ops.quote_name(table)} LIMIT 1")
            if cursor.fetchone():
                return True
    return False


def last_id(model: type[Model]) -> int | None:
    """The highest id ever given. The trail and the ledger's keys name rows that have since been deleted."""
    key = model._meta.pk
    if not isinstance(key, AutoField):
        return None
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("SELECT max(seq) FROM sqlite_sequence WHERE name = %s", [model._meta.db_table])
        else:
            query = "SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, %s))"
            cursor.execute(query, [model._meta.db_table, key.column])
        found: int | None = cursor.fetchone()[0]
    return found


def continue_ids(model: type[Model], after: int | None) -> None:
    table, key = model._meta.db_table, model._meta.pk
    if not isinstance(key, AutoField):
        return
    highest = max(after or 0, model._base_manager.order_by("-pk").values_list("pk", flat=True).first() or 0)
    if not highest:
        return
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [table])
            cursor.execute("INSERT INTO sqlite_sequence (name, seq) VALUES (%s, %s)", [table, highest])
        else:
            cursor.execute("SELECT setval(pg_get_serial_sequence(%s, %s), %s)", [table, key.column, highest])
