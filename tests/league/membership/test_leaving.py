import pytest
from django.contrib.admin.models import CHANGE, LogEntry
from django.urls import reverse

from league.ledger.accounts import club_balance
from league.ledger.verify import verify
from league.membership.anonymising import anonymise
from league.membership.retiring import bring_back, retire
from league.players.members import add_player, change_player
from league.players.models import Club, Player, User
from league.players.sign_in import login_for
from league.players.staff import add_staff
from league.refusals import Forbidden, Refused
from league.seasons.lifecycle import current_season
from league.seasons.models import TableLine
from tests.league.membership.conftest import is_signed_in, phone_of, played, whole_database
from tests.nights import make_night, start_night
from tests.tournaments.api.callers import Caller
from tournaments.api.tokens import make_token
from tournaments.disputes.opening import open_dispute
from tournaments.events.entries import enter
from tournaments.events.models import Series
from tournaments.tables.models import Hand


def test_retiring_signs_out_refunds_and_frees_the_place(desk, zoya, rival):
    phone, coming = phone_of(zoya), make_night([zoya], buy_in=100, name="Next Friday")
    assert club_balance(zoya.pk) == 400
    assert "Next Friday" in desk.get(f"/admin/members/{zoya.pk}/retire/").text
    desk.post(f"/admin/members/{zoya.pk}/retire/", {"confirmed": "yes"})
    zoya.refresh_from_db()
    assert (zoya.retired, club_balance(zoya.pk), coming.entries.get().status) == (True, 500, "cancelled")
    assert not is_signed_in(phone)
    desk.post(f"/admin/members/{zoya.pk}/return/", {"confirmed": "yes"})
    zoya.refresh_from_db()
    assert enter(coming, zoya, by=None).is_active
    assert not is_signed_in(phone)


@pytest.mark.parametrize("leave", [retire, anonymise])
def test_nobody_is_removed_in_play_or_by_anyone_but_an_organiser(leave, zoya, rival, referee):
    with pytest.raises(Forbidden):
        leave(zoya, by=referee)
    start_night([zoya, rival])
    with pytest.raises(Refused, match="being played"):
        leave(zoya, by=None)


def test_anonymising_leaves_no_name_or_contact_and_the_books_add_up(desk, zoya, rival):
    phone = phone_of(zoya)
    staff = add_staff("zoya-staff", "correct horse", ["referee"], player=zoya, by=None)
    renamed = {"name": "Зоя Выдрина", "nickname": "Выдра", "joined": "2026-01-01"}
    desk.post(
        f"/admin/players/player/{zoya.pk}/change/", renamed | {"email": zoya.email, "phone": zoya.phone}
    )
    # As 0.1.0 noted such an edit.
    LogEntry.objects.log_actions(staff.pk, [zoya], CHANGE)
    upload = desk.post("/admin/roster/import/", {"text": "Зоя Редкая"}).url
    sheet = {"text": "Name;Points\nЗоя Редкая;5", "season": current_season().pk}
    points = desk.post(reverse("results:import_points"), sheet).url
    played(zoya, rival)
    before = list(TableLine.objects.values_list("player", "place", "total")), club_balance(zoya.pk)
    enter(make_night(0, buy_in=50), zoya, by=login_for(zoya))
    address, agreed = f"/admin/members/{zoya.pk}/anonymise/", {"confirmed": "yes", "asked": "on"}
    assert "Switch it off first" in desk.post(address, agreed, follow=True).text
    User.objects.filter(pk=staff.pk).update(is_active=False)
    assert desk.post(address, {"confirmed": "yes"}).status_code == 200
    traces = ("зоя", "выдр", "zoya", "555-0199")
    assert all(trace in whole_database() for trace in traces)

    assert "Former member" in desk.post(address, agreed, follow=True).text

    assert [trace for trace in (*traces, "редкая", zoya.link_token) if trace in whole_database()] == []
    assert (list(TableLine.objects.values_list("player", "place", "total")), club_balance(zoya.pk)) == before
    assert not is_signed_in(phone)
    assert not zoya.logins.filter(is_active=True).exists()
    assert "no longer waiting" in desk.get(upload, follow=True).text
    assert "no longer waiting" in desk.get(points, follow=True).text
    assert verify().ok
    for undo in (lambda: bring_back(zoya, by=None), lambda: change_player(zoya, name="Зоя", by=None)):
        with pytest.raises(Refused, match="were erased"):
            undo()


def test_an_answer_that_is_sent_again_after_anonymising_does_not_name_them(organiser):
    program, night = Caller(organiser), make_night(0, name="Bank night")
    details = {"name": "Зоя Редкая", "nickname": "bank"}
    added, other = program.post("players/", details, key="add"), program.post("players/", {"name": "Other"})
    requests = [
        ("players/", details, "add"),
        ("entries/", {"tournament": night.pk, "player": added["id"]}, "enter"),
        ("entries/", {"tournament": night.pk, "player": other["id"]}, "other"),
        (f"tournaments/{night.pk}/cancel/", {"reason": "Sample reason"}, "cancel"),
    ]
    first = [program.post(path, body, key=key) for path, body, key in requests]
    # The answers hold a name that she has since changed.
    zoya = change_player(Player.objects.get(pk=added["id"]), name="Зоя Выдрина", by=None)
    anonymise(zoya, by=None)

    again = [program.post(path, body, key=key) for path, body, key in requests]
    former = {"id": zoya.pk, "name": f"Former member #{zoya.pk}"}
    assert again == [first[0] | former, first[1] | {"player": former}, first[2], first[3]]
    assert (Player.objects.count(), first[3]["game"]) == (2, "bank")


def test_anonymising_takes_the_name_out_of_what_people_typed_and_leaves_other_names(zoya, rival):
    add_player("Зоя Редкая-Петрова", by=None)
    make_token(login_for(zoya), "Зоя's laptop", by=None)
    night = played(zoya, rival)
    complaint = "Зоя Редкая (555-0199) looked, and Зоя Редкая-Петрова saw it. Выдра!"
    hand = Hand.objects.first()
    dispute = open_dispute(
        night.entries.get(player=rival), by=login_for(rival), hand=hand, complaint=complaint
    )
    make_night(0, venue="Flat 5, Зоя Редкая", description="Ring 555-0199 at the door.")
    Series.objects.create(first_day="2026-01-02", time="19:00", settings={"description": "Ring 555-0199."})
    Club.objects.update(about="Founded by Зоя Редкая.")
    anonymise(zoya, by=None)
    dispute.refresh_from_db()
    former = f"Former member #{zoya.pk}"
    assert dispute.complaint == f"{former} ({former}) looked, and Зоя Редкая-Петрова saw it. {former}!"
    assert [one for one in ("laptop", "555-0199", "5, зоя", "by зоя") if one in whole_database()] == []
