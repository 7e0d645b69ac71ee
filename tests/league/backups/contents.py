"""What a site holds, read apart from the backup's own code."""

import hashlib
import json

from django.apps import apps
from django.db import connection


def fingerprints():
    """For each model, its number of rows and a digest of every value as Django reads it, secrets apart."""
    found = {}
    for model in apps.get_models(include_auto_created=True):
        if model._meta.label == "players.RestoredSecret":
            continue
        fields = [field.attname for field in model._meta.concrete_fields if field.name != "link_token"]
        rows = list(model._base_manager.order_by("pk").values_list(*fields))
        digest = hashlib.sha256(json.dumps(rows, default=repr, sort_keys=True).encode()).hexdigest()
        found[model._meta.label] = [len(rows), digest]
    return found


def structure():
    """Each table's columns, keys, indexes and checks, in any order and under any names."""
    found, look = {}, connection.introspection
    kinds = ("columns", "primary_key", "unique", "foreign_key", "check", "index")
    with connection.cursor() as cursor:
        for table in look.table_names(cursor):
            columns = [(c.name, c.type_code, c.null_ok) for c in look.get_table_description(cursor, table)]
            rules = [[rule[kind] for kind in kinds] for rule in look.get_constraints(cursor, table).values()]
            found[table] = sorted(map(str, columns + rules))
    return found
