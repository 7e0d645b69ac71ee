import secrets
from typing import Self

from django.conf import settings
from django.contrib.auth.models import AbstractUser
from django.core.exceptions import ValidationError
from django.core.validators import MaxLengthValidator, MaxValueValidator, RegexValidator
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from league.players.colours import LIGHT, tinted
from league.spelling import fold, split_contacts

MAX_ABOUT_LENGTH = 600


class DeskCode(models.Model):
    """A short code from the desk that moves a player to another device."""

    player = models.ForeignKey("players.Player", models.CASCADE, related_name="desk_codes")
    digits = models.CharField(max_length=8)
    issued_by = models.ForeignKey("players.User", models.PROTECT, null=True, related_name="+")
    expires_at = models.DateTimeField(db_index=True)
    wrong_tries = models.PositiveSmallIntegerField(default=0)
    used_at = models.DateTimeField(null=True)
    ended_login = models.CharField(max_length=128, blank=True, db_index=True)
    """The session hash that it made invalid, by which the old devices are told why they are signed out."""

    def __str__(self) -> str:
        return f"{self.player} · {self.expires_at}"


class WrongCode(models.Model):
    """A recent wrong guess, counted against a device or against the card that it was aimed at."""

    against = models.CharField(max_length=80, db_index=True)
    at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return self.against


class RestoredSecret(models.Model):
    """The hash of a card's or a calendar's secret from a backup, which keeps it working after a restore."""

    class Kind(models.TextChoices):
        CARD = "card"
        CALENDAR = "calendar"
        EVENT_IDS = "event_ids"

    kind = models.CharField(max_length=10, choices=Kind, db_index=True)
    digest = models.CharField(max_length=64, unique=True)
    digits_hash = models.CharField(max_length=200, blank=True)
    player = models.ForeignKey("players.Player", models.CASCADE, null=True, related_name="restored_cards")
    user = models.ForeignKey("players.User", models.CASCADE, null=True, related_name="+")

    def __str__(self) -> str:
        return self.kind


class Club(models.Model):
    """The one club of this installation. Its row exists once the first start is done."""

    name = models.CharField(_("club name"), max_length=100)
    language = models.CharField(_("language"), max_length=8, choices=settings.LANGUAGES, default="en")
    time_zone = models.CharField(_("time zone"), max_length=64, default="UTC")
    nicknames_only = models.BooleanField(
        _("show nicknames only"),
        default=False,
        help_text=_("Only staff see real names. A player with no nickname is shown by a number."),
    )
    members_only = models.BooleanField(
        _("members only"), default=False, help_text=_("Nobody sees any page without signing in.")
    )
    open_to_requests = models.BooleanField(
        _("visitors may ask to join"), default=False, help_text=_("An organiser approves each request.")
    )
    welcome_chips = models.PositiveIntegerField(
        _("welcome chips"),
        default=0,
        validators=[MaxValueValidator(10**9)],
        help_text=_("Club chips for a new member, so that a walk-in can pay a buy-in."),
    )
    pay_automatically = models.BooleanField(
        _("pay prizes automatically"),
        default=False,
        help_text=_("Otherwise the treasurer confirms each tournament's prizes."),
    )
    dispute_hours = models.PositiveIntegerField(
        _("hours to open a dispute"),
        default=48,
        validators=[MaxValueValidator(24 * 365)],
        help_text=_("Counted from the end of the tournament."),
    )
    referees_may_play = models.BooleanField(
        _("referees may rule on tournaments that they play in"),
        default=False,
        help_text=_("For a small club with nobody else to ask."),
    )
    allows_open_tables = models.BooleanField(
        _("members may open tables of their own"),
        default=False,
        help_text=_("Games between nights, for club chips. Set the limits under Tournaments → Open tables."),
    )
    about = models.TextField(
        _("a few words about the club"),
        blank=True,
        default="",
        max_length=MAX_ABOUT_LENGTH,
        validators=[MaxLengthValidator(MAX_ABOUT_LENGTH)],
        help_text=_("For the home page and link previews: who you are, and when and where you play."),
    )
    colour = models.CharField(
        _("club's colour"),
        max_length=7,
        blank=True,
        default="",
        validators=[RegexValidator(r"\A#[0-9a-f]{6}\Z")],
        help_text=_("Trikon makes it darker or lighter where it must, so that text stays easy to read."),
    )
    """Empty for Trikon's own green."""
    logo_digest = models.CharField(max_length=16, blank=True, default="", editable=False)
    """Of the `Logo`, if there is one."""

    class Meta:
        verbose_name = _("club")
        verbose_name_plural = _("club settings")
        constraints = [models.CheckConstraint(condition=models.Q(id=1), name="one_club")]

    def __str__(self) -> str:
        return self.name

    @property
    def masthead_colour(self) -> str:
        return tinted(LIGHT["felt-deep"], self.colour)


class Logo(models.Model):
    """It is apart from the club's row, which every request reads."""

    png = models.BinaryField()

    def __str__(self) -> str:
        return f"{len(self.png)} bytes"


class Team(models.Model):
    """A team, or the home club of a visitor."""

    name = models.CharField(_("name"), max_length=60)
    key = models.TextField(unique=True, editable=False)
    """The same for every spelling of the name: see `league.players.team_names`."""
    former_keys = models.JSONField(default=list, editable=False)
    """Of its names before a change or a merge, which the club's sheets may still use."""

    class Meta:
        verbose_name = _("team")
        verbose_name_plural = _("teams")
        ordering = ["key"]

    def __str__(self) -> str:
        return self.name


class PlayerQuerySet(models.QuerySet["Player"]):
    def people(self) -> Self:
        """Members and the guests of events: all who may have a result."""
        return self.filter(is_practice_only=False)

    def members(self) -> Self:
        return self.people().filter(is_event_guest=False)

    def guests(self) -> Self:
        return self.filter(is_event_guest=True)

    def active(self) -> Self:
        """Members who have not retired."""
        return self.members().filter(retired=False)

    def search(self, text: str, *, public: bool = False) -> Self:
        """Those with every word in their name or nickname, whatever the case and with ё as е.

        A public page passes `public`, so that a search cannot find out a name that the club hides.
        """
        hidden = public and Club.objects.filter(nicknames_only=True).exists()
        lookup = "label_key__contains" if hidden else "search_key__contains"
        return self.filter(*(models.Q((lookup, word)) for word in fold(text).split()[:10]))


def new_link_token() -> str:
    return secrets.token_hex(16)


def validate_nickname(nickname: str) -> None:
    if any(split_contacts(nickname)[1:]):
        message = _("A nickname is shown to visitors, so it cannot hold an e-mail address or a phone number.")
        raise ValidationError(message, code="contact")


class Player(models.Model):
    name = models.CharField(pgettext_lazy("person", "name"), max_length=150)
    nickname = models.CharField(_("nickname"), max_length=60, blank=True, validators=[validate_nickname])
    email = models.EmailField(_("e-mail"), blank=True)
    phone = models.CharField(_("phone"), max_length=40, blank=True)
    team = models.ForeignKey(
        Team, models.PROTECT, null=True, blank=True, related_name="players", verbose_name=_("team")
    )
    joined = models.DateField(_("member since"), default=timezone.localdate)
    retired = models.BooleanField(pgettext_lazy("member", "retired"), default=False)
    anonymised = models.BooleanField(default=False, editable=False)
    is_bot = models.BooleanField(default=False, editable=False)
    """The clock makes this player's moves."""
    is_practice_only = models.BooleanField(default=False, editable=False)
    """Exists only for a practice table, and is in no list of members."""
    is_event_guest = models.BooleanField(default=False, editable=False)
    """Plays in the events that they signed up for, and is in no list of members, season or ratings."""
    guest_until = models.DateTimeField(null=True, editable=False)
    """For a guest who joined: their last night in a season that had closed by then, which stays as it was."""
    face = models.CharField(max_length=12, blank=True, editable=False)
    """A key of `league.players.faces.FACES`. Empty until they choose one."""
    link_token = models.CharField(max_length=32, unique=True, default=new_link_token, editable=False)
    """The secret of the personal sign-in link. Kept as it is, since a card may be printed again."""

    # The rest is worked out by `league.players.labels`.
    label = models.CharField(max_length=230, editable=False)
    """What the public sees, with whatever it takes to tell namesakes apart."""
    full_label = models.CharField(_("player"), max_length=230, editable=False)
    """What staff see: it holds the real name even when the club shows nicknames only."""
    name_number = models.PositiveIntegerField(default=0, editable=False)
    """Their number among those who have had this name. It never changes, and 0 is not yet given."""
    last_name_number = models.PositiveIntegerField(default=0, editable=False)
    """The highest given for this name, kept by each namesake so that a leaver's is not given again."""
    nickname_number = models.PositiveIntegerField(default=0, editable=False)
    last_nickname_number = models.PositiveIntegerField(default=0, editable=False)
    name_key = models.TextField(editable=False, db_index=True)
    nickname_key = models.TextField(editable=False, db_index=True)
    label_key = models.TextField(editable=False)
    search_key = models.TextField(editable=False)

    objects = PlayerQuerySet.as_manager()

    class Meta:
        verbose_name = _("player")
        verbose_name_plural = _("players")
        ordering = ["label_key", "pk"]

    def __str__(self) -> str:
        return self.label

    @property
    def is_member(self) -> bool:
        return not (self.is_practice_only or self.is_event_guest)


class FormerName(models.Model):
    """What a member was called before a merge or a change of name, as the club's sheets may still say."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="former_names")
    name = models.CharField(max_length=150)
    name_number = models.PositiveIntegerField()
    nickname = models.CharField(max_length=60, blank=True)
    email = models.EmailField(blank=True)
    phone = models.CharField(max_length=40, blank=True)
    merged_id = models.PositiveBigIntegerField(null=True)
    """The id of the record that was merged into this member. None after a change of name."""

    def __str__(self) -> str:
        return self.name


class JoinRequest(models.Model):
    """It is deleted once it is answered, so the club keeps nothing of someone whom it turned down."""

    name = models.CharField(pgettext_lazy("person", "name"), max_length=150)
    nickname = models.CharField(_("nickname"), max_length=60, blank=True, validators=[validate_nickname])
    email = models.EmailField(_("e-mail"), blank=True)
    phone = models.CharField(_("phone"), max_length=40, blank=True)
    note = models.CharField(_("a word for the organiser"), max_length=400, blank=True)
    asked_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name


class User(AbstractUser):
    """A login.

    A member of staff who also plays has two, so that a printed sign-in card never opens the admin.
    """

    player = models.ForeignKey(
        Player, models.PROTECT, null=True, blank=True, related_name="logins", verbose_name=_("player")
    )

    class Meta:
        verbose_name = _("staff account")
        verbose_name_plural = _("staff")
        constraints = [
            models.UniqueConstraint(
                fields=["player"], condition=models.Q(is_staff=False), name="one_link_login_a_player"
            )
        ]

    @property
    def full_label(self) -> str:
        """For staff to read. The username of a player's login is only an internal key."""
        return self.player.full_label if self.player else self.get_full_name() or self.get_username()


class Receipt(models.Model):
    """The answer to a request that must act once, stored in the transaction that did the work."""

    user = models.ForeignKey(User, models.CASCADE, related_name="+", db_index=False)
    key = models.CharField(max_length=64)
    request = models.CharField(max_length=64)
    """A digest of its method, address and body."""
    answer = models.TextField()
    """In JSON: the API's answer, or the address that a form led to."""
    made_at = models.DateTimeField(default=timezone.now, db_index=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "key"], name="one_receipt_for_a_key")]

    def __str__(self) -> str:
        return self.key
