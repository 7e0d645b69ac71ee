import pytest
from bs4 import BeautifulSoup
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from league.ledger.accounts import club_balance
from league.players.members import add_player
from league.players.models import Player
from tests.players.samples import sample


@pytest.fixture
def desk(client, organiser):
    client.force_login(organiser)
    return client


def upload(desk, data):
    return desk.post(reverse("roster:import"), {"file": SimpleUploadedFile("list", data)}, follow=True)


def send(desk, page, **answers):
    answers["previewed"] = page.context["plan"].fingerprint
    return desk.post(page.request["PATH_INFO"], answers, follow=True)


def test_the_preview_saves_nothing_and_confirming_twice_saves_once(desk):
    preview = upload(desk, sample("russian-excel.csv"))
    assert "Петренко-Белая Ольга" in preview.text
    assert not Player.objects.exists()
    assert "New: 13." in send(desk, preview, confirmed="yes").text
    assert "no longer waiting" in send(desk, preview, confirmed="yes").text
    assert Player.objects.count() == 13


def test_an_import_is_summed_up_with_the_next_steps(desk):
    done = send(desk, upload(desk, sample("russian-excel.csv")), confirmed="yes")
    notice = BeautifulSoup(done.text, "html.parser").select_one(".notice-success")
    assert "Opening chips: 28,200." in notice.text
    steps = [reverse("admin:players_player_cards"), reverse("admin:events_tournament_add")]
    assert [link["href"] for link in notice.select("a")] == steps


def test_the_organiser_can_change_how_a_column_is_read(desk):
    preview = desk.post(reverse("roster:import"), {"text": "Name\tPurse\nAnn\t1.000"}, follow=True)
    assert [column["held"] for column in preview.context["columns"]] == ["name", "ignored"]
    choices = {"column": ["name", "chips"], "sheet": "0", "columns_of": "0:", "decimal_mark": ","}
    send(desk, send(desk, preview, **choices), confirmed="yes", **choices)
    assert club_balance(Player.objects.get().pk) == 1000


def test_rows_with_problems_are_skipped_only_when_asked(desk):
    preview = upload(desk, sample("with-problems.csv"))
    assert "Nothing was saved. Row 7" in send(desk, preview, confirmed="yes").text
    assert not Player.objects.exists()
    send(desk, preview, confirmed="yes", skip_problems="on")
    assert Player.objects.count() == 3
    assert "skip_problems" not in upload(desk, sample("with-problems.csv")).text


def test_a_stale_preview_is_shown_again_instead_of_saved(desk):
    preview = upload(desk, b"Name,Chips\nAnn,50")
    ann = add_player("Ann", by=None)
    assert "The preview has changed" in send(desk, preview, confirmed="yes").text
    assert club_balance(ann.pk) == 0


@pytest.mark.parametrize(("data", "said"), [(b"", "is empty"), (b"\xff\xd8\xff\xe0", "is a picture")])
def test_an_unreadable_roster_gets_a_sentence(desk, data, said):
    assert said in upload(desk, data).text
