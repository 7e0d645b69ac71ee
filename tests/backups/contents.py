"""What a site holds, read apart from the backup's own code."""

import hashlib
import json

from django.apps import apps


def fingerprints():
    """For each model, its number of rows and a digest of every value as Django reads it."""
    found = {}
    for model in apps.get_models(include_auto_created=True):
        rows = list(model._base_manager.order_by("pk").values_list())
        digest = hashlib.sha256(json.dumps(rows, default=repr, sort_keys=True).encode()).hexdigest()
        found[model._meta.label] = [len(rows), digest]
    return found
