from django.apps import apps
from django.db.migrations.state import ProjectState
from django.db.models import BooleanField


def apps_of_early_migrations():
    """Today's tables, under the field names that the first migrations of players use."""
    state = ProjectState.from_apps(apps)
    fields = state.models["players", "player"].fields
    del fields["is_practice_only"]
    fields["is_guest"] = BooleanField(default=False, db_column="is_practice_only")
    return state.apps
