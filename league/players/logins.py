"""Finding who a request is from, with prepared queries: it is done for every move."""

from typing import Any

from django.contrib.auth.backends import ModelBackend
from django.db.models import QuerySet

from league.players.models import User
from league.prepared import prepared


@prepared
def _active_user(pk: int) -> QuerySet[User]:
    return User.objects.filter(pk=pk, is_active=True)


class Backend(ModelBackend):
    def get_user(self, user_id: Any) -> User | None:
        return next(iter(_active_user(int(user_id))), None)
