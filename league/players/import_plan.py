"""What every import shares: a plan that writes nothing, the questions in it, and the organiser's answers."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Generic, NamedTuple, Protocol, TypeVar

from django.utils.translation import gettext as _

from league.players.matching import Identity, MemberMatcher, NameMatch
from league.players.members import DETAILS, add_players, clean_player
from league.players.models import Player
from league.players.roles import Actor
from league.previews import fingerprint_of, require_as_previewed
from league.refusals import Refused
from league.sheets.reading import Person, RowProblem

ADDED, UPDATED, UNCHANGED = "added", "updated", "unchanged"
NEW, SKIP = "new", "skip"
"""Two answers to a question. Any other is the id of a member or of a night."""
MAX_NAMESAKES = 200


class Decisions(NamedTuple):
    """What the organiser has said in the preview."""

    answers: Mapping[str, str] = {}
    """By the key of each question."""
    previewed: str = ""
    """The fingerprint of the plan that they saw."""
    skip_problems: bool = False
    add_new: bool = False
    differences: Collection[str] = ()
    """The ids of the members whose opening balance is to follow the roster."""


NO_DECISIONS = Decisions()


class Option(NamedTuple):
    value: str
    label: str
    detail: str = ""


class Question(NamedTuple):
    key: str
    row: int
    subject: str
    options: list[Option]
    """Whom or what the row may be, then `NEW`, then `SKIP`."""
    problem: str
    """The question as a sentence, for wherever it cannot be answered."""
    answer: str = ""


class Identified(NamedTuple):
    player: Player
    """Not yet saved, if new."""
    merged_id: int | None = None
    """The row is that of a record which was merged into this member."""
    was_asked: bool = False


class PlanStep(Protocol):
    @property
    def outcome(self) -> str: ...
    @property
    def players(self) -> list[Player]: ...
    @property
    def facts(self) -> object:
        """All that the step would write, in plain values, for the preview's fingerprint."""


StepT = TypeVar("StepT", bound=PlanStep)


@dataclass
class ImportPlan(Generic[StepT]):
    matcher: MemberMatcher
    answers: Mapping[str, str]
    problems: list[RowProblem]
    steps: list[StepT] = field(default_factory=list)
    questions: dict[str, Question] = field(default_factory=dict)
    _new: defaultdict[str, list[Player]] = field(default_factory=lambda: defaultdict(list))

    @property
    def counts(self) -> dict[str, int]:
        return {ADDED: 0, UPDATED: 0, UNCHANGED: 0} | Counter(step.outcome for step in self.steps)

    def those(self, outcome: str) -> list[StepT]:
        return [step for step in self.steps if step.outcome == outcome]

    @property
    def newcomers(self) -> list[Player]:
        players = (player for step in self.steps if step.outcome != UNCHANGED for player in step.players)
        return list({id(player): player for player in players if player.pk is None}.values())

    @property
    def unanswered(self) -> list[Question]:
        return [question for question in self.questions.values() if not question.answer]

    @property
    def unsettled(self) -> list[RowProblem]:
        """The problems, and the questions with no answer."""
        return sorted({*self.problems, *(RowProblem(asked.row, asked.problem) for asked in self.unanswered)})

    @property
    def fingerprint(self) -> str:
        return fingerprint_of([step.facts for step in self.steps], [row for row, _said in self.unsettled])

    def require_agreed(self, decisions: Decisions) -> None:
        require_as_previewed(decisions.previewed, self.fingerprint)
        if (unsettled := self.unsettled) and not (decisions.skip_problems and self.steps):
            raise Refused(
                _("Nothing was saved. Row %(row)s: %(message)s") % unsettled[0]._asdict(), "problems"
            )

    def add_newcomers(self, *, allowed: bool, by: Actor) -> None:
        """Save the new players, which sets their ids. Unless `allowed`, refuse and list their names."""
        if new := self.newcomers:
            if not allowed:
                message = _("Not in the club: %(names)s. Mend the spelling, or tick the box to add them.")
                raise Refused(message % {"names": ", ".join(one.name for one in new[:10])}, "unknown_names")
            add_players(new, by=by)

    def ask(self, question: Question) -> str:
        """The answer, or "" while there is none."""
        answer = self.answers.get(question.key, "")
        if all(answer != option.value for option in question.options):
            answer = ""
        return self.questions.setdefault(question.key, question._replace(answer=answer)).answer

    def identify(
        self, rows: Sequence[tuple[int, Person]], clubs: Sequence[str] = ()
    ) -> list[Identified | None]:
        """Match different people to players. None is a row that is skipped, in doubt or faulty.

        With each row's club, namesakes from two clubs are two people.
        """
        identities = [Identity.of(person, person.exported_id) for _row, person in rows]
        namesakes = defaultdict(list)
        for at, identity in enumerate(identities):
            namesakes[identity.words].append(at)
        if any(len(sharing) > MAX_NAMESAKES for sharing in namesakes.values()):
            raise Refused(_("More than 200 rows have the same name. Check which column holds the names."))
        matches = self.matcher.match(identities)
        found: list[Identified | None] = []
        first_rows: dict[tuple[int, int | None], int] = {}
        for at, ((row, person), identity, match) in enumerate(zip(rows, identities, matches, strict=True)):
            try:
                if not match.known and len(match.candidates) < 2:
                    for other in namesakes[identity.words]:
                        if clubs and "" != clubs[at] != clubs[other] != "":
                            continue
                        if (other < at or matches[other].known) and identity.is_repeat_of(identities[other]):
                            raise _same_person(person, rows[other][0])
                one = self._identify(row, person, match, first_rows)
                if one and (record := (id(one.player), one.merged_id)) in first_rows:
                    raise _same_person(person, first_rows[record])
                if one:
                    first_rows[record] = row
                found.append(one)
            except Refused as refusal:
                self.problems.append(RowProblem(row, refusal.message))
                found.append(None)
        return found

    def _identify(
        self, row: int, person: Person, match: NameMatch, listed: Mapping[tuple[int, int | None], int]
    ) -> Identified | None:
        if known := match.known:
            return Identified(known.player, known.former.merged_id if known.former else None)
        answer = self.ask(_identity_question(row, person, match.candidates)) if match.candidates else NEW
        if answer != NEW:
            chosen = (Identified(one, was_asked=True) for one in match.candidates if str(one.pk) == answer)
            return next(chosen, None)
        # One newcomer may be in many nights.
        identity = Identity.of(person)
        met = self._new[identity.words]
        same = [
            one for one in met if (id(one), None) not in listed and not identity.differs(Identity.of(one))
        ]
        if len(same := [one for one in same if identity == Identity.of(one)] or same) > 1:
            message = _("Several new players are called “%(name)s”. Give each a nickname in every row.")
            raise Refused(message % {"name": person.name})
        if not same:
            same.append(unsaved_player(person))
            met += same
        return Identified(same[0])


def unsaved_player(person: Person) -> Player:
    """What a row says, checked, as a member who is not saved."""
    return clean_player(Player(**{name: getattr(person, name) for name in DETAILS}))


def _same_person(person: Person, row: int) -> Refused:
    message = _(
        "%(name)s: row %(row)s looks like the same person. Delete one row, or give one of them a nickname."
    )
    return Refused(message % {"name": person.name, "row": row})


def _describe(name: str, person: Person | Player) -> str:
    nickname = "" if f"({person.nickname})" in name else person.nickname
    guest = _("guest") if isinstance(person, Player) and person.is_event_guest else ""
    return " · ".join(filter(None, (name, guest, nickname, person.email, person.phone)))


def _identity_question(row: int, person: Person, candidates: Sequence[Player]) -> Question:
    """A spelling is asked about once. Between namesakes, each row is asked about."""
    key = fingerprint_of(Identity.of(person), [one.pk for one in candidates], len(candidates) > 1 and row)
    options = [Option(str(one.pk), _("Same person"), _describe(one.full_label, one)) for one in candidates]
    options += [Option(NEW, _("New member")), Option(SKIP, _("Skip"))]
    problem = _("“%(name)s” may be %(players)s, or someone new. Say which in the import's preview.")
    names = {"name": person.name, "players": ", ".join(one.full_label for one in candidates)}
    return Question(key[:16], row, _describe(person.name, person), options, problem % names)
