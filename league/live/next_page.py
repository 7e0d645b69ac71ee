"""A page that the browser has fetched ahead, and to which its open stream turns with no request.

The browser gives that page's tokens with its own. One of them is for a topic that is not known yet, and has
the id 0. Whenever its player's topic changes, the feed's finder says whether the topic is known now.
"""

from collections.abc import Callable, Collection, Mapping
from typing import NamedTuple

from league.live.rendering import event
from league.live.tokens import StreamToken, current_session_hashes, sign


class Waiter(NamedTuple):
    token: StreamToken
    """The one whose topic is not known yet."""
    others: frozenset[StreamToken]
    session_key: str
    outside: bool
    """The stream came to the outside listener."""

    @property
    def topic(self) -> str:
        return f"player:{self.token.player_id}"


class NextPage(NamedTuple):
    topic_id: int
    url: str
    title: str
    html: Mapping[str, str]
    """By id, the content of the elements that could not be fetched ahead."""


class Turn(NamedTuple):
    """What a stream watches from now on, and the event that tells its page."""

    tokens: frozenset[StreamToken]
    event: bytes


FINDERS: dict[str, Callable[[Collection[Waiter]], Mapping[Waiter, NextPage]]] = {}
"""By feed. A finder leaves out those who are to stay, or to load their next page in the usual way."""


def waiter_for(tokens: Collection[StreamToken], session_key: str, *, outside: bool) -> Waiter | None:
    """None unless these are the tokens of a page that one signed-in player has fetched ahead."""
    unknown = [token for token in tokens if token.feed in FINDERS and not token.topic_id]
    if len(unknown) != 1 or not (unknown[0].player_id and unknown[0].session_hash):
        return None
    if any(token.session_hash not in ("", unknown[0].session_hash) for token in tokens):
        return None
    return Waiter(unknown[0], frozenset(tokens) - {unknown[0]}, session_key, outside)


def find_turns(waiters: Collection[Waiter]) -> dict[Waiter, Turn]:
    """A finder may write in a player's name, so it is given only those who are still signed in."""
    hashes = current_session_hashes({waiter.session_key for waiter in waiters})
    signed_in = [one for one in waiters if hashes.get(one.session_key) == one.token.session_hash]
    turns = {}
    for feed in {waiter.token.feed for waiter in signed_in}:
        for waiter, page in FINDERS[feed]([one for one in signed_in if one.token.feed == feed]).items():
            token = waiter.token._replace(topic_id=page.topic_id)
            told = event("next", **page._asdict(), was=waiter.token.key, key=token.key, token=sign(token))
            turns[waiter] = Turn(waiter.others | {token}, told)
    return turns
