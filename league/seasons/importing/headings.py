"""What the columns of a sheet of results may be called."""

from django.db import models
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from league.players.roster import headings as roster
from league.sheets.columns import LOOSE, Heading, Vocabulary


class Column(models.TextChoices):
    IGNORED = "ignored", _("Not imported")
    NAME = "name", pgettext_lazy("person", "Name")
    NICKNAME = "nickname", _("Nickname")
    EMAIL = "email", _("E-mail")
    PHONE = "phone", _("Phone")
    DATE = "date", _("Date")
    PLACE = "place", pgettext_lazy("rank", "Place")
    NIGHT = "night", _("Places on the date in the heading")
    GAME = "game", _("Game")
    TITLE = "title", _("Tournament")
    BUY_IN = "buy_in", _("Buy-in")
    CHIPS_WON = "chips_won", _("Chips won less chips paid")
    POINTS = "points", _("Points")
    PLAYED = "played", _("Tournaments played")


_PERSON = [Column.IGNORED, Column.NAME, Column.NICKNAME, Column.EMAIL, Column.PHONE]
OF_NIGHTS = [
    *_PERSON,
    *(Column.DATE, Column.PLACE, Column.NIGHT, Column.GAME, Column.TITLE, Column.BUY_IN, Column.CHIPS_WON),
]
OF_POINTS = [*_PERSON, Column.POINTS, Column.PLAYED]


class ResultsVocabulary(Vocabulary):
    """It knows people's columns as a roster does."""

    def recognise(self, cell: str) -> Heading | None:
        own, person = super().recognise(cell), roster.VOCABULARY.recognise(cell)
        return own if own and (own.doubt < LOOSE or not person) else person


VOCABULARY = ResultsVocabulary(
    headings={
        Column.DATE: "дата, день, число, когда, дата игры, date, day, when, game date, played on, data",
        Column.PLACE: "место, места, занятое место, позиция, place, position, pos, rank, finish, placing",
        Column.GAME: "игра, вид игры, дисциплина, game",
        Column.TITLE: "турнир, вечер, этап, название, tournament, night, event, title, tournament name,"
        "event name",
        Column.BUY_IN: "взнос, бай ин, buy in, buyin",
        Column.CHIPS_WON: "чистый выигрыш, профит, net chips, net, profit",
        Column.POINTS: "очки, очков, баллы, баллов, сумма очков, points, pts, score,"
        "итого, всего, сумма, total",
        Column.PLAYED: "игр, игры, турниров, турниры, вечеров, сыграно, played, games, tournaments, nights",
    },
    clues={
        Column.DATE: "дата, date",
        Column.PLACE: "место, place",
        Column.POINTS: "очки, очков, баллы, баллов, points",
    },
    filler="турнира вечера проведения итоговое начальные в за сезон сезоне всего итого количество кол во "
    "сыграно of the final finishing opening season total played",
)
