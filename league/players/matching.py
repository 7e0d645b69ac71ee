"""Matching a row of a sheet, or a name typed at check-in, to a member.

A row is a member for sure when it has their name and nothing speaks against it. A contact never
stands in for a name, since families share them. Wherever the evidence disagrees, the answer is
a list of candidates for a person to choose from.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple, Protocol, Self

from league.players.models import FormerName, Player
from league.players.similar_names import SimilarNames, name_words, words_alike
from league.spelling import fold, phone_key

MAX_CANDIDATES = 8
CONTACTS = ("email", "phone")
EVIDENCE = ("nickname", *CONTACTS)
"""The details that speak for or against a name."""


class HasDetails(Protocol):
    @property
    def name(self) -> str: ...
    @property
    def nickname(self) -> str: ...
    @property
    def email(self) -> str: ...
    @property
    def phone(self) -> str: ...


class Identity(NamedTuple):
    """What is known of someone, in the form in which it is compared."""

    name: str
    words: str
    """The name with its words sorted, since the surname may come first or last."""
    nickname: str = ""
    email: str = ""
    phone: str = ""
    player_id: str = ""
    """As an export gives it."""

    @classmethod
    def named(cls, name: str) -> Self:
        return cls(fold(name), " ".join(sorted(fold(name).replace(",", " ").split())))

    @classmethod
    def of(cls, person: HasDetails, player_id: object = "") -> Self:
        details = fold(person.nickname), person.email.casefold(), phone_key(person.phone)
        return cls(*cls.named(person.name)[:2], *details, str(player_id or ""))

    def agrees(self, other: "Identity", fields: Iterable[str] = EVIDENCE) -> list[str]:
        return [field for field in fields if getattr(self, field) == getattr(other, field) != ""]

    def differs(self, other: "Identity", fields: Iterable[str] = EVIDENCE) -> list[str]:
        """A detail that one of the two lacks is no evidence."""
        return [field for field in fields if "" != getattr(self, field) != getattr(other, field) != ""]

    def is_repeat_of(self, other: "Identity") -> bool:
        """Whether two rows of one list cannot be told apart."""
        if self.words != other.words or self.differs(other, (*EVIDENCE, "player_id")):
            return False
        return self[2:] == other[2:] or bool(self.agrees(other))


class KnownName(NamedTuple):
    """A member under their own name, or under one that they had."""

    position: int
    player: Player
    identity: Identity
    number: int
    former: FormerName | None = None

    @property
    def is_merged(self) -> bool:
        return bool(self.former and self.former.merged_id)


class NameMatch(NamedTuple):
    known: KnownName | None = None
    """Who it is for sure."""
    candidates: Sequence[Player] = ()
    """Who it may be. With neither, it is someone new."""


class MemberMatcher:
    """The club's members as they were when it was made."""

    def __init__(self, *, by_nickname: bool = True, with_guests: bool = False) -> None:
        """`by_nickname` takes a nickname for a name, as a list of results may and a roster may not."""
        self._by_nickname = by_nickname
        people = Player.objects.people() if with_guests else Player.objects.members()
        self.members = members = people.order_by("pk").in_bulk()
        names: list[tuple[Player, Identity, int, FormerName | None]] = [
            (member, Identity.of(member, pk), member.name_number, None) for pk, member in members.items()
        ]
        names += [
            (members[former.player_id], Identity.of(former, former.merged_id), former.name_number, former)
            for former in FormerName.objects.order_by("pk")
            if former.player_id in members
        ]
        self._known = [KnownName(position, *name) for position, name in enumerate(names)]
        self._index: defaultdict[tuple[str, str], list[KnownName]] = defaultdict(list)
        for known in self._known:
            name, nickname = known.identity[0], known.identity.nickname
            keys = [*zip(Identity._fields, known.identity, strict=True), ("label", f"{name} #{known.number}")]
            for key in [*keys, ("label", nickname and f"{name} ({nickname})")]:
                if key[1]:
                    self._index[key].append(known)

    def match(self, rows: Sequence[Identity]) -> list[NameMatch]:
        """Match rows of different people, as in a roster or one night, so each narrows down the rest."""
        named = [self._named(row) for row in rows]
        sure = self._sure_matches(rows, named)
        listed = {known.player.pk for known in sure.values()}
        matches = []
        for at, row in enumerate(rows):
            known = sure.get(at)
            if known and not (others := self._other_owners(row, known, listed)):
                matches.append(NameMatch(known))
            elif known:
                matches.append(NameMatch(None, _players([known, *others])))
            else:
                found = (one for one in self._candidates(row, named[at]) if one.player.pk not in listed)
                matches.append(NameMatch(None, _players(found)))
        return matches

    def match_name(self, name: str) -> NameMatch:
        return self.match([Identity.named(name)])[0]

    def knows(self, name: str) -> bool:
        return bool(self._named(Identity.named(name)))

    def is_called(self, player: Player, row: Identity) -> bool:
        """Whether the row's name is a way to write this member's, and not a new name for them."""
        named = [*self._named(row), *self._having("nickname", row.name)]
        return any(known.player == player and (known.is_merged or not known.former) for known in named)

    def lookalikes(self, person: HasDetails) -> list[Player]:
        """The other members with a name like this one, or with one of its contacts."""
        row = Identity.of(person)
        found = [*self._named(row), *self._with_contact(row), *self._similar_to(row.name)]
        return _players(one for one in found if one.player != person and not one.player.anonymised)

    def earlier_records(self, guest: Player) -> list[Player]:
        """The members and the earlier guests who have this one's name, or a like name and a contact."""
        row = Identity.of(guest)
        relatives = [known for known in self._with_contact(row) if _may_be_renamed(row, known.identity)]
        others = _players([*self._having("words", row.words), *relatives])
        return [one for one in others if (one.is_member or one.pk < guest.pk) and not one.anonymised]

    def sharing_a_contact(self, person: HasDetails) -> list[Player]:
        return _players(self._with_contact(Identity.of(person)))

    def exact_name(self, player: Player) -> str:
        """What to write so that it is read as this member and nobody else."""
        known = self.match_name(player.full_label).known
        is_sure = known and known.player == player
        return player.full_label if is_sure else f"{player.name} #{player.name_number}"

    def _having(self, field: str, value: str) -> list[KnownName]:
        return self._index.get((field, value), [])

    def _with_contact(self, row: Identity) -> list[KnownName]:
        return [known for field in CONTACTS for known in self._owners(row, field)]

    def _owners(self, row: Identity, field: str) -> list[KnownName]:
        return self._having(field, getattr(row, field))[:MAX_CANDIDATES]

    def _named(self, row: Identity) -> list[KnownName]:
        """Everyone whom the row's name may stand for, as it is written."""
        namesakes = self._having("words", row.words)
        if exported := [known for known in namesakes if row.agrees(known.identity, ["player_id"])]:
            return exported
        if self._having("name", row.name):
            namesakes = [
                one for one in namesakes if one.identity.name == row.name or row.agrees(one.identity)
            ]
        nicknamed = self._having("nickname", row.name) if self._by_nickname else []
        found = [*namesakes, *self._having("label", row.name), *nicknamed]
        return list({known.position: known for known in found}.values())

    def _sure_matches(self, rows: Sequence[Identity], named: list[list[KnownName]]) -> dict[int, KnownName]:
        """Pair each row and member that are each other's one best fit, until no such pair is left."""
        given_up = {
            (field, getattr(known.identity, field))
            for row, found in zip(rows, named, strict=True)
            if len(found) == 1
            for known in found
            for field in row.differs(known.identity, CONTACTS)
        }
        sure: dict[int, KnownName] = {}
        while True:
            taken = {known.position for known in sure.values()}
            listed = {known.player.pk for known in sure.values()}
            bids = defaultdict(list)
            for at, row in enumerate(rows):
                if at in sure:
                    continue
                # A roster may still have a row for each of two records that were merged.
                free = [
                    known
                    for known in named[at]
                    if known.position not in taken
                    and (known.is_merged or not known.former or known.player.pk not in listed)
                ]
                if best := self._best_fit(row, free, named[at], given_up):
                    weight, known = best
                    bids[known.position].append((weight, row[2:5] == known.identity[2:5], at))
            before = len(sure)
            for position, made in bids.items():
                first, *rest = sorted(made, reverse=True)
                if not rest or rest[0][:2] < first[:2]:
                    sure[first[2]] = self._known[position]
            if len(sure) == before:
                return sure

    def _best_fit(
        self, row: Identity, free: list[KnownName], named: list[KnownName], given_up: set[tuple[str, str]]
    ) -> tuple[int, KnownName] | None:
        """The one namesake whom the details point to, with the weight of that evidence."""
        fits = [(weight, known) for known in free if (weight := _weigh(row, known, given_up)) is not None]
        weight = max((weight for weight, _known in fits), default=0)
        best = [known for fit, known in fits if fit == weight]
        if len({known.player.pk for known in (best if weight else free)}) != 1 or not best:
            return None
        # The bare name may be that of a first namesake who has been anonymised since.
        is_bare = not weight and row.words == best[0].identity.words
        if is_bare and all(known.number > 1 for known in named):
            return None
        return weight, best[0]

    def _other_owners(self, row: Identity, known: KnownName, listed: set[int]) -> list[KnownName]:
        """Members with no row of their own, whose contact this row would give to another."""
        if row.agrees(known.identity, ["player_id"]):
            return []
        return [
            owner
            for field in CONTACTS
            if getattr(row, field) != getattr(known.identity, field)
            for owner in self._owners(row, field)
            if owner.player.pk not in listed and not owner.former
        ]

    def _candidates(self, row: Identity, named: list[KnownName]) -> Iterator[KnownName]:
        yield from sorted(named, key=lambda known: -len(row.agrees(known.identity)))
        relatives = [known for known in self._with_contact(row) if _may_be_renamed(row, known.identity)]
        others = [
            *self._having("player_id", row.player_id),
            *self._having("nickname", row.name),
            *self._having("words", Identity.named(re.sub(r" (#\d+|\(.*\))$", "", row.name)).words),
            *relatives,
            *self._owners(row, "nickname"),
            *self._similar_to(row.name),
        ]
        yield from (known for known in others if not known.player.anonymised)

    @cached_property
    def _similar_names(self) -> SimilarNames:
        return SimilarNames([known.identity.name for known in self._known])

    def _similar_to(self, name: str) -> list[KnownName]:
        return [self._known[at] for at in islice(self._similar_names.find(name), MAX_CANDIDATES * 4)]


def _players(names: Iterable[KnownName]) -> list[Player]:
    return list(dict.fromkeys(known.player for known in names))[:MAX_CANDIDATES]


def _weigh(row: Identity, known: KnownName, given_up: set[tuple[str, str]]) -> int | None:
    """How many details confirm the name, or None if the row cannot safely be taken for this member."""
    if row.agrees(known.identity, ["player_id"]):
        return len(EVIDENCE) + 1
    agreeing, differing = row.agrees(known.identity), row.differs(known.identity)
    if "nickname" in differing or (known.former and not known.is_merged):
        return None
    # A new contact may be a namesake's, unless the list takes it from one member to give it to another.
    if not agreeing and any((field, getattr(row, field)) not in given_up for field in differing):
        return None
    return len(agreeing)


def _may_be_renamed(row: Identity, member: Identity) -> bool:
    """Whether two names with one contact may be one person. Only full names with no word alike are not."""
    ours, theirs = name_words(row.name), name_words(member.name)
    return min(len(ours), len(theirs)) < 2 or any(words_alike(one, other) for one in ours for other in theirs)
