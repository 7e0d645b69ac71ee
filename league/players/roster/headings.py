"""What a roster's columns may be called."""

from django.db import models
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from league.sheets.columns import Vocabulary


class Column(models.TextChoices):
    IGNORED = "ignored", _("Not imported")
    NAME = "name", pgettext_lazy("person", "Name")
    NICKNAME = "nickname", _("Nickname")
    EMAIL = "email", _("E-mail")
    PHONE = "phone", _("Phone")
    CHIPS = "chips", _("Chips")
    ID = "id", "Trikon ID"


FULL_NAME, SURNAME, GIVEN_NAME, PATRONYMIC, PERSON = "full name", "surname", "given", "patronymic", "person"
NAMES = (FULL_NAME, SURNAME, GIVEN_NAME, PATRONYMIC, PERSON)

VOCABULARY = Vocabulary(
    headings={
        FULL_NAME: "фио, ф и о, фи, ф и, фамилия имя, имя фамилия, фамилия и имя, имя и фамилия, полное имя,"
        "фамилия имя отчество, фамилия и о, фамилия и инициалы, full name, fullname, real name, fio,"
        "name and surname, surname and name, name surname, surname name, first and last name",
        SURNAME: "фамилия, фамилии, surname, last name, lastname, family name, last, familiya",
        GIVEN_NAME: "имя, имена, имя отчество, имя и отчество, name, names, first name, firstname,"
        "given name, given names, forename, first, imya",
        PATRONYMIC: "отчество, middle name, patronymic",
        PERSON: "игрок, игроки, участник, участники, член клуба, члены клуба, кто, player, players, member,"
        "members, participant, participants, person, who",
        Column.NICKNAME: "ник, никнейм, ник нейм, псевдоним, прозвище, кличка, позывной, игровое имя,"
        "nickname, nick name, nick, alias, handle, screen name, display name, known as, aka,"
        "username, user name",
        Column.EMAIL: "эл почта, электронная почта, электронной почты, эл почты, почта, эл адрес, емейл,"
        "емайл, имейл, мейл, е mail, е мейл, электронный адрес, email, e mail, mail, emails",
        Column.PHONE: "телефон, телефона, телефоны, тел, моб, моб тел, мобильный, сотовый, phone,"
        "telephone, tel, mobile, mob, cell, cellphone",
        Column.CHIPS: "фишки, фишек, баланс, остаток, счет, на счету, на счете, сальдо, chips, chip, balance,"
        "bankroll",
        Column.ID: "trikon id",
    },
    clues={
        FULL_NAME: "фио",
        Column.NICKNAME: "ник, никнейм, псевдоним, nickname",
        Column.EMAIL: "почта, почты, email, mail",
        Column.PHONE: "телефон, телефона, phone, mobile",
        Column.CHIPS: "фишки, фишек, фишках, баланс, остаток, chips, balance, сумма, amount, стек, stack",
    },
    filler="игрока участника члена клуба клубные клубных ваш ваше ваша адрес номер контактный начальный "
    "стартовый стартовые текущий количество кол во шт player member participant your address number no "
    "contact opening starting initial current count",
)
