"""Scores of 40 and then 3, with a penalty of 5 between them, are 38 wherever they are shown."""

import csv
import io
import re

from bs4 import BeautifulSoup
from django.urls import reverse
from openpyxl import load_workbook

from tests.nights import PLAYER_LOSES, PLAYER_WINS, deal_next, play, start_night, table_of
from tests.tournaments.api.callers import Caller
from tournaments.payouts.settlement import settle


def test_38_is_on_every_page_in_the_api_and_in_the_export(client, referee):
    night = start_night(2, PLAYER_LOSES, round_count=2, hands_per_round=1, house_rules={"min_stake": 1})
    entry = night.entries.get(player=table_of(night).players[0])
    play(table_of(night), "bet 40", "stand")
    deal_next(night)
    penalty = {"tournament": night.pk, "kind": "penalty", "entry": entry.pk, "amount": 5, "reason": "Late"}
    Caller(referee).post("rulings/", penalty)
    deal_next(night, PLAYER_WINS)
    play(table_of(night), "bet 3", "stand")
    deal_next(night)
    settle(night.pk)

    first = Caller().rows(f"tournaments/{night.pk}/standings/")[0]
    assert (first["entry"], first["score"]) == (entry.pk, 38)
    assert [round["score"] for round in first["rounds"]] == [40, 3]

    pages = [
        f"/tournaments/{night.pk}/",
        f"/tournaments/{night.pk}/projector/",
        f"/embed/ru/tournaments/{night.pk}/",
    ]
    for path in pages:
        text = BeautifulSoup(client.get(path).text, "html.parser").get_text(" ")
        assert set(re.findall(r"(?<!\S)\+?(38|43|35)(?!\S)", text)) == {"38"}, path

    def export(extension):
        return client.get(reverse("lobby:tournament_file", args=[night.pk, extension])).getvalue()

    text = export("csv").decode("utf-8-sig")
    sheets = [
        list(csv.reader(io.StringIO(text), csv.Sniffer().sniff(text, ",;\t"))),
        list(load_workbook(io.BytesIO(export("xlsx"))).active.values),
    ]
    for headings, row, *_others in sheets:
        cells = dict(zip(headings, row, strict=True))
        assert (cells["Player"], int(cells["Total"])) == (entry.player.label, 38)
