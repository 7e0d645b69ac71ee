"""The words of a table that are not its data: headings, titles, totals and remarks."""

import re
from collections.abc import Collection, Sequence
from functools import lru_cache
from typing import NamedTuple

from django.db import models
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from league.spelling import fold


class Column(models.TextChoices):
    IGNORED = "ignored", _("Not imported")
    NAME = "name", pgettext_lazy("person", "Name")
    NICKNAME = "nickname", _("Nickname")
    EMAIL = "email", _("E-mail")
    PHONE = "phone", _("Phone")
    TEAM = "team", _("Team")
    DIVISION = "division", _("Division")
    CHIPS = "chips", _("Chips")
    ID = "id", "Trikon ID"
    DATE = "date", _("Date")
    PLACE = "place", pgettext_lazy("rank", "Place")
    GAME = "game", _("Game")
    TITLE = "title", _("Tournament")
    BUY_IN = "buy_in", _("Buy-in")
    CHIPS_WON = "chips_won", _("Chips won less chips paid")
    POINTS = "points", _("Points")
    PLAYED = "played", _("Tournaments played")


NAME_PARTS = ("full name", "surname", "given name", "patronymic", "person")
FULL_NAME, SURNAME, GIVEN_NAME, PATRONYMIC, PERSON = NAME_PARTS
HEADINGS = {
    FULL_NAME: "фио, ф и о, фи, ф и, фамилия имя, имя фамилия, фамилия и имя, имя и фамилия, полное имя, "
    "фамилия имя отчество, фамилия и о, фамилия и инициалы, full name, fullname, real name, fio, name and "
    "surname, surname and name, name surname, surname name, first and last name",
    SURNAME: "фамилия, фамилии, surname, last name, lastname, family name, last, familiya",
    GIVEN_NAME: "имя, имена, имя отчество, имя и отчество, name, names, first name, firstname, given name, "
    "given names, forename, first, imya",
    PATRONYMIC: "отчество, middle name, patronymic",
    PERSON: "игрок, игроки, участник, участники, член клуба, члены клуба, кто, player, players, member, "
    "members, club member, team member, participant, participants, person, who, row labels, названия строк",
    Column.NICKNAME: "ник, никнейм, ник нейм, псевдоним, прозвище, кличка, позывной, игровое имя, "
    "nickname, nick name, nick, alias, handle, screen name, display name, known as, aka, username, user "
    "name, имя пользователя",
    Column.EMAIL: "эл почта, электронная почта, электронной почты, эл почты, почта, эл адрес, емейл, "
    "емайл, имейл, мейл, е mail, е мейл, электронный адрес, email, e mail, mail, emails",
    Column.PHONE: "телефон, телефона, телефоны, тел, моб, моб тел, мобильный, сотовый, phone, telephone, "
    "tel, mobile, mob, cell, cellphone, whatsapp, whats app",
    Column.CHIPS: "фишки, фишек, баланс, остаток, счет, на счету, на счете, сальдо, chips, chip, balance, "
    "bankroll",
    Column.TEAM: "команда, команды, клуб, название команды, название клуба, домашний клуб, родной клуб, "
    "из клуба, от клуба, за команду, играет за, команда клуб, клуб команда, команда или клуб, клуб или "
    "команда, team, teams, club, team name, club name, home club, team club, club team, team or club, "
    "club or team, squad, plays for, komanda, klub",
    Column.DIVISION: "дивизион, дивизионы, division, divisions",
    Column.ID: "trikon id",
    Column.DATE: "дата, день, число, когда, дата игры, date, day, when, game date, played on, data",
    Column.PLACE: "место, места, занятое место, позиция, place, places, position, pos, rank, finish, placing",
    Column.GAME: "игра, вид игры, дисциплина, game",
    Column.TITLE: "турнир, вечер, этап, название, tournament, night, event, title, tournament name, event "
    "name",
    Column.BUY_IN: "взнос, бай ин, buy in, buyin",
    Column.CHIPS_WON: "чистый выигрыш, профит, net chips, net, profit",
    Column.POINTS: "очки, очков, баллы, баллов, сумма очков, points, pts, score, итого, всего, сумма, "
    "total, grand total, общий итог",
    Column.PLAYED: "игр, игры, турниров, турниры, вечеров, сыграно, played, games, tournaments, nights",
}
KEYWORDS = {
    FULL_NAME: "фио",
    Column.NICKNAME: "ник никнейм псевдоним nickname",
    Column.EMAIL: "почта почты email mail",
    Column.PHONE: "телефон телефона phone mobile",
    Column.CHIPS: "фишки фишек фишках баланс остаток chips balance сумма amount стек stack winnings выигрыш",
    Column.DATE: "дата date",
    Column.PLACE: "место place",
    Column.POINTS: "очки очков баллы баллов points",
}
"""One of these words anywhere in a heading tells what it may be."""
FILLER = (
    "игрока участника члена клуба клубные клубных ваш ваше ваша адрес номер контактный начальный начальные "
    "стартовый стартовые текущий количество кол во шт турнира вечера проведения итоговое в за по полю "
    "сезон сезоне всего итого сыграно player member participant your address number no contact opening "
    "starting initial current count of the final finishing season total played"
)
OTHER_WORDS = (
    "hi hello everyone thanks regards cancelled canceled postponed wins winner winners dealer привет всем "
    "спасибо отмена отменен отменена перенесен победитель победители сдающий "
    "sum average avg entrants entries attendance attended turnout field size present prize prizes pool pot "
    "fund fee fees paid rake host venue result results standings table round week column row labels blank "
    "pcs num men women ladies juniors seniors guests new old former active inactive retired reserves "
    "waiting list club staff committee notes comments for on at per all "
    "игроков участников человек явка состав среднее средний призовой фонд приз взносы место результаты "
    "результат итоги итог таблица тур столбцов пусто мужчины женщины гости новички новые бывшие активные "
    "резерв запасные выбывшие список контакты contacts примечания комментарии от на "
)
_SEASONS = "spring summer autumn winter league cup весна лето осень зима лига кубок"
SEASON_WORDS = {*_SEASONS.split(), "season", "results", "сезон", "итоги", "результаты"}
"""With a year they make a title. Alone, “Summer” may be a name."""
ALSO_NAMES = {"nick", "ник", "chip", "tel", "field", "pool", "day"}
PLACEHOLDER = re.compile(r"guest|unknown|tb[adc]|vacant|nobody|bye|x{3,}|гость|неизвест\w+|никто|свободно")
TOTALS = re.compile(
    r"(итого?|всего|сумма|общий итог|общая сумма|подытог|среднее|(grand |sub-?)?totals?|sum|average)"
    r"( (по|в|за|на|for|of|in) .*| (игрок|участник|человек|фиш|player|member|chip|balance).*"
    r"|\s*[:=(].*|[\W\d]*| \d.*)|.+ (total|итог)"
    r"|\d+ (players|members|entrants|игрок\w*|участник\w*|человека?)"
)
NOTE = re.compile(
    r"#\s|//|```|https?:|\(?\d+ (rows?|records?|строк|запис)|(notes?|source|generated|exported|printed"
    r"|updated|page \d+|end of|sent from|примечани[ея]|источник|обновлено|составил|выгружено|страница)\b"
)
SENTENCE = re.compile(r"[!?]$|\b[a-zа-яё]{4,}\.$| (is|are|was|will|not|to|for|from|by|не|до|по|для|за|на) ")
RULED_LINE = re.compile(r"[-–—=_+:| ]+")
EXACT, PADDED, LOOSE = range(3)


class Heading(NamedTuple):
    looseness: int
    """`EXACT`, `PADDED` with filler words, or `LOOSE`: it only contains one of the `KEYWORDS`."""
    meaning: str
    """A `Column`, or one of `NAME_PARTS`."""


def _words(text: str) -> tuple[str, ...]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text)
    return tuple(re.findall(r"[^\W_]+", fold(spaced).replace("'s", "")))


_PHRASES = {_words(text): meaning for meaning, texts in HEADINGS.items() for text in texts.split(",")}
_KEYWORDS = {word: meaning for meaning, words in KEYWORDS.items() for word in words.split()}
_FILLER = set(FILLER.split())
_TABLE_WORDS = {*_FILLER, *_KEYWORDS, *OTHER_WORDS.split(), *(word for words in _PHRASES for word in words)}


def match_heading(cell: str, wanted: Collection[str] = Column.values) -> Heading | None:
    if not 0 < len(cell) < 120 or re.search(r"\w@\w", cell):
        return None
    found = [(EXACT, _PHRASES.get(_words(cell)))]
    # “Chips (at the start)”, “Имя / Name”, “Player's phone number”.
    for words in map(_words, (cell, *re.split(r"[/(]", cell))):
        found += [
            (PADDED, _PHRASES.get(some)) for some in (words, tuple(w for w in words if w not in _FILLER))
        ]
    found += [(LOOSE, _KEYWORDS.get(word)) for word in _words(cell)]
    return next(
        (Heading(looseness, it) for looseness, it in found if it and (it in wanted or it in NAME_PARTS)), None
    )


def count_headings(cells: Sequence[str], wanted: Collection[str]) -> int:
    """How many different headings these cells are. It is 0 if all the matches are `LOOSE`."""
    found = [heading for cell in cells if (heading := match_heading(cell, wanted))]
    return len({heading.meaning for heading in found}) if any(h.looseness < LOOSE for h in found) else 0


@lru_cache(maxsize=1024)
def is_label(cell: str) -> bool:
    """Whether a cell has only words that headings and totals use, such as “No Of Players”."""
    words = set(_words(cell[:120]))
    years = {word for word in words if re.fullmatch(r"20\d\d", word)}
    if years and words & SEASON_WORDS:
        return words - years - SEASON_WORDS <= _TABLE_WORDS
    return words <= _TABLE_WORDS and any(len(word) > 2 for word in words - ALSO_NAMES)


def is_prose(cell: str) -> bool:
    words = cell.split()
    return len(words) > 8 or (len(words) > 2 and bool(SENTENCE.search(cell)))


def is_totals(cells: Sequence[str]) -> bool:
    first = next((cell for cell in cells if re.search(r"[^\W\d]", cell)), "")
    return bool(TOTALS.fullmatch(fold(first[:120])))


def is_remark(cells: Sequence[str]) -> bool:
    """Whether these filled cells are a ruled line or a line of text, above, inside or below the table."""
    text = fold(cells[0][:300])
    is_text = NOTE.match(text) or is_prose(cells[0]) or re.search(r"\d[./-]\d\d?[./-]\d\d|\w:(\s|$)", text)
    return all(map(RULED_LINE.fullmatch, cells)) or (len(cells) == 1 and bool(is_text))
