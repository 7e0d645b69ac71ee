"""What the club's code asks of tournaments, which it may not import.

Each hook is answered by the function of the same name in `tournaments/desk/hooks/`, unless it says otherwise.
Where the club needs only the name of a page or of a model, the settings give it.
"""

from collections.abc import Callable, Collection
from typing import TYPE_CHECKING, Generic, NamedTuple, ParamSpec, TypeVar

from django.db.models import Model, QuerySet

from league.players.models import Player, Team, User
from league.players.roles import Actor
from league.seasons.models import Season

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

P = ParamSpec("P")
T = TypeVar("T")


class Hook(Generic[P, T]):
    function: Callable[P, T]

    def register(self, function: Callable[P, T]) -> Callable[P, T]:
        assert not hasattr(self, "function"), "A hook has one function."
        self.function = function
        return function

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> T:
        return self.function(*args, **kwargs)


class Link(NamedTuple):
    label: "StrOrPromise"
    url: str


class ChecklistItem(NamedTuple):
    title: str
    help: str
    link: Link
    done: bool
    may_skip: bool = False
    """Once another step is done, it is no longer pointed to as the next."""


# Backups, restores and the nightly check: play.py.
is_tournament_running: Hook[[], bool] = Hook()
is_play_on: Hook[[], bool] = Hook()
"""At a tournament or any other table, between hands too: a table holds its next deck beforehand."""
pause_all_play: Hook[[], bool] = Hook()
discard_commitments: Hook[[], None] = Hook()

# A season's form: sections.py.
season_links: Hook[[Season, User], list[Link]] = Hook()

# The treasurer's books and the audit trail: books.py.
check_hands_and_pools: Hook[[], tuple[int, list[str]]] = Hook()
posting_causes: Hook[[Collection[int]], dict[int, Link]] = Hook()
guests_who_may_buy_chips: Hook[[], QuerySet[Player]] = Hook()
table_chips_in_play: Hook[[], list[tuple[Link, int]]] = Hook()
search_trail_subjects: Hook[[str, QuerySet[Player]], list[QuerySet[Model]]] = Hook()

# Retiring, merging and anonymising: members.py.
why_in_play: Hook[[Player], str] = Hook()
tournaments_entered: Hook[[Player], list[str]] = Hook()
count_hands_played: Hook[[Player], int] = Hook()
leave_tournaments: Hook[[Player, Actor], None] = Hook()
lock_tournaments_of: Hook[[list[Player]], None] = Hook()
why_entries_clash: Hook[[Player, Player], str] = Hook()
prepare_merge: Hook[[Player, Player], None] = Hook()
free_text_fields: Hook[[], list[tuple[type[Model], str]]] = Hook()

# Transfers, and merging and deleting teams: teams.py.
follow_teams: Hook[[Collection[int]], None] = Hook()
lock_tournaments_of_teams: Hook[[Collection[Team]], None] = Hook()
night_with_team_table: Hook[[Team], str] = Hook()
replace_team: Hook[[Team, Team | None, Actor], None] = Hook()

# A page's address in the published copy, or "" if there is none: tournaments/publishing/hooks.py.
published_link: Hook[[str], str] = Hook()

# tournaments/api/hooks.py and tournaments/rehearsal/hooks.py.
rename_api_tokens: Hook[[Player, str], None] = Hook()
prepare_demo: Hook[[], None] = Hook()
first_night_checklist: Hook[[User], list[ChecklistItem]] = Hook()
