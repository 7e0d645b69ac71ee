"""Filling an empty site from a backup, in one transaction.

The tables are built as the backup's release had them, filled, and then migrated to this release.
"""

from collections.abc import Iterator
from datetime import datetime
from itertools import groupby
from typing import Any, NamedTuple

from django.contrib.contenttypes.models import ContentType
from django.core.exceptions import ValidationError
from django.core.management.sql import emit_post_migrate_signal
from django.db import DataError, IntegrityError, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.utils.translation import gettext as _

from league.backups import archive, schema
from league.backups.credentials import with_new_links
from league.backups.rows import columns_of, insert_rows
from league.players.models import RestoredSecret
from league.progress import progress
from league.refusals import Refused


class RestoreSummary(NamedTuple):
    made_at: datetime
    rows: int


def restore(header: dict[str, Any], lines: Iterator[Any]) -> RestoreSummary:
    """The arguments are what `archive.read` returns."""
    try:
        made_at = datetime.fromisoformat(header["made_at"])
        migrations = [(str(app), str(name)) for app, name in header["migrations"]]
    except (KeyError, TypeError, ValueError) as error:
        raise archive.damaged() from error
    if not schema.are_known(migrations):
        raise archive.too_new()
    hashes: list[RestoredSecret] = []
    # SQLite changes tables only with its foreign keys off, and turns them off only outside a transaction.
    with connection.constraint_checks_disabled(), transaction.atomic():
        _clear_empty_site()
        tables = schema.create_tables(migrations)
        try:
            rows = _load(tables, with_new_links(lines, hashes))
            connection.check_constraints()
        except DataError as error:
            message = _("This database cannot hold a value in the backup (%(reason)s); restore it on SQLite.")
            raise Refused(message % {"reason": str(error).partition("\n")[0]}, "unfit_value") from error
        except (KeyError, TypeError, ValueError, OverflowError, ValidationError, IntegrityError) as error:
            raise archive.damaged() from error
        _migrate()
        # A site that was restored before, or is given its key, has some of them already.
        RestoredSecret.objects.bulk_create(hashes, batch_size=500, ignore_conflicts=True)
        ContentType.objects.clear_cache()
        # This puts the triggers back.
        emit_post_migrate_signal(0, False, connection.alias)
    return RestoreSummary(made_at, rows)


def _clear_empty_site() -> None:
    if schema.holds_data():
        message = _(
            "This site already holds a club, so nothing was restored; "
            "set TRIKON_HOME to a new folder, or DATABASE_URL to an empty database."
        )
        raise Refused(message, "not_empty")
    applied = schema.applied_migrations()
    cascade = " CASCADE" if connection.vendor == "postgresql" else ""
    with connection.cursor() as cursor:
        for table in [*schema.tables_after(applied), "django_migrations"]:
            cursor.execute(f"DROP TABLE IF EXISTS {connection.ops.quote_name(table)}{cascade}")


def _migrate() -> None:
    def check_constraints(action: str, *_details: object) -> None:
        # PostgreSQL alters no table that has checks pending, and here no commit comes between migrations.
        if action == "apply_success" and connection.vendor == "postgresql":
            connection.check_constraints()

    executor = MigrationExecutor(connection, check_constraints)
    executor.migrate(executor.loader.graph.leaf_nodes())


def _load(tables: schema.Tables, lines: Iterator[Any]) -> int:
    waiting = dict(tables)
    heading: dict[str, Any] = {}
    for is_row, run in groupby(progress(lines, _("Rows")), key=lambda line: isinstance(line, list)):
        if is_row:
            insert_rows(tables[heading["table"]], heading["columns"], run)
            schema.continue_ids(tables[heading["table"]], heading["last_id"])
            continue
        for heading in run:
            model = waiting.pop(heading["table"])
            if set(heading["columns"]) != set(columns_of(model)):
                raise archive.damaged()
            schema.continue_ids(model, heading["last_id"])
    if waiting:
        raise archive.damaged()
    return sum(model._base_manager.count() for model in tables.values())
