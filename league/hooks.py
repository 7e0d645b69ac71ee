"""What the club's code asks of the apps above it, which it may not import.

Each hook is one function. An app registers it in its `hooks` module, which is imported at the start.
Players, logins and seasons are typed `Any` here, since this module is below their models too.
"""

from collections.abc import Callable, Collection
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, ParamSpec, TypeVar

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


# Registered in league/site/hooks.py.
current_club: Hook[[], Any] = Hook()
newest_sound_backup: Hook[[], Path | None] = Hook()
require_no_lost_club: Hook[[], None] = Hook()

# Play and pages: tournaments/desk/hooks/play.py.
is_tournament_running: Hook[[], bool] = Hook()
has_open_table: Hook[[], bool] = Hook()
has_open_hand: Hook[[], bool] = Hook()
pause_all_play: Hook[[], bool] = Hook()
own_table_url: Hook[[], str] = Hook()
new_tournament_url: Hook[[], str] = Hook()
rules_url: Hook[[], str] = Hook()
season_url: Hook[[int], str] = Hook()
past_night_url: Hook[[int], str] = Hook()

# The desk: tournaments/desk/hooks/sections.py.
first_night_checklist: Hook[[Any], list[Any]] = Hook()
season_links: Hook[[Any, Any], list[Link]] = Hook()

# The books and the audit trail: tournaments/desk/hooks/books.py.
check_hands_and_pools: Hook[[], tuple[int, list[str]]] = Hook()
posting_causes: Hook[[Collection[int]], dict[int, Link]] = Hook()
table_chips_in_play: Hook[[], list[tuple[Link, int]]] = Hook()
name_in_trail: Hook[[Any], str] = Hook()
search_trail_subjects: Hook[[str, Any], list[Any]] = Hook()
trail_detail_models: Hook[[], dict[str, str]] = Hook()
trail_subjects_of_play: Hook[[], list[str]] = Hook()

# Retiring, merging and anonymising: tournaments/desk/hooks/members.py.
lock_tournaments_of: Hook[[list[Any]], None] = Hook()
why_in_play: Hook[[Any], str] = Hook()
end_practice: Hook[[Any], None] = Hook()
tournaments_entered: Hook[[Any], list[str]] = Hook()
withdraw_entries: Hook[[Any, Any], None] = Hook()
why_entries_clash: Hook[[Any, Any], str] = Hook()
prepare_merge: Hook[[Any, Any], None] = Hook()
count_hands_played: Hook[[Any], int] = Hook()
free_text_fields: Hook[[], list[tuple[Any, str]]] = Hook()

# tournaments/api/hooks.py and tournaments/rehearsal/hooks.py.
rename_api_tokens: Hook[[Any, str], None] = Hook()
prepare_demo: Hook[[], None] = Hook()
