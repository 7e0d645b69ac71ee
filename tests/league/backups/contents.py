"""What a site holds, read apart from the backup's own code."""

import hashlib
import json

from django.apps import apps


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
