"""Services that fail, secrets, and the desk's account of both."""

import gzip
import re
import ssl
import subprocess
from contextlib import closing
from datetime import timedelta

import pytest
from django.utils import timezone

from league.backups.create import make_backup
from league.messaging import services
from league.messaging.contacts import link_telegram, member_with
from league.messaging.models import EMAIL, ChannelState, Contact, Message
from league.messaging.outbox import current_services, queue_private
from league.messaging.sending import send_waiting
from league.online.models import Secret
from league.players.models import Club
from league.players.sign_in import sign_in_path
from league.refusals import Refused
from tests.harness.messengers import GROUP, PASSWORD, TOKEN, Mailbox, Telegram, Webhook, check_reply, error
from tests.harness.processes import wait_until
from tests.nights import make_night, make_players, play_until, start_night
from tournaments.clock.outages import beat
from tournaments.notices.tasks import podium


def coming_night(**settings):
    return make_night([], starts_at=timezone.now() + timedelta(days=3), **settings)


@pytest.mark.parametrize("name", ["telegram", "mailbox", "webhook"])
def test_nothing_is_lost_and_only_a_lost_answer_brings_a_repeat(name, request, run, monkeypatch):
    service = request.getfixturevalue(name)
    channel = current_services().channels[-1]
    for fault, copies in [("refuse", 1), ("hang", 1), ("die", 2)]:
        service.faults, before = [fault], len(service.texts)
        services.send_test(channel, by=None)
        with monkeypatch.context() as patch:
            for transport in ("telegram", "mail", "apprise") if fault == "hang" else ():
                patch.setattr(f"league.messaging.transports.{transport}.TIMEOUT_SECONDS", 1)
            run(0)
        assert Message.objects.latest("pk").status == "waiting", fault
        run()
        run()
        assert len(service.texts) - before == copies, fault
    assert set(Message.objects.values_list("status", "tries")) == {("sent", 2)}
    if name == "mailbox":
        assert len({letter["Message-ID"] for letter in service.letters}) == 3


def test_a_bad_address_holds_up_no_other_letter_and_an_accepted_one_is_not_repeated(mailbox, run):
    mailbox.faults = ["550 No such user", "die at quit"]
    for player in make_players(2, email="member@club.test"):
        queue_private(player, "news", "Привет\nBcc: other@club.test", "Текст")
    run()
    assert list(Message.objects.order_by("pk").values_list("status", flat=True)) == ["failed", "sent"]
    (letter,) = mailbox.letters
    assert (letter["Subject"].strip(), letter["Bcc"]) == ("Привет Bcc: other@club.test", None)


def test_the_link_in_a_letter_stops_messages_even_in_a_members_only_club(
    mailbox, run, client, settings, club
):
    settings.TRIKON_PUBLIC_URL, club.members_only = "https://club.example.org", True
    club.save()
    (player,) = make_players(1, email="member@club.test")
    queue_private(player, "link", "Hello", "Yours:", sign_in_at="https://club.example.org")
    run()
    assert sign_in_path(player) in mailbox.texts[0]
    path = re.search(r"/messages/stop/\w+/", mailbox.texts[0])[0]
    assert path in mailbox.letters[0]["List-Unsubscribe"]
    queue_private(player, "news", "Hello", "Again")
    assert player.name not in client.get(path).text
    assert client.post(path[:-2] + "x/").status_code == 404
    client.post(path)
    run()
    assert len(mailbox.letters) == 1


def test_a_password_is_not_sent_to_a_server_that_offers_no_encryption(clock, monkeypatch):
    monkeypatch.setattr("league.messaging.transports.mail.is_this_machine_only", lambda host: False)
    with closing(Mailbox()) as mailbox, pytest.raises(Refused, match="no encryption"):
        services.connect_mail("club@club.test", "127.0.0.1", mailbox.port, "club", PASSWORD, by=None)


def test_a_mail_servers_certificate_is_checked(clock, monkeypatch, tmp_path):
    made = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=mail.test"
    pem = tmp_path / "mail.pem"
    names = ["-addext", "subjectAltName=IP:127.0.0.1", "-keyout", pem, "-out", tmp_path / "own.pem"]
    subprocess.run(["openssl", *made.split(), *names], check=True, capture_output=True)
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.load_cert_chain(tmp_path / "own.pem", pem)
    monkeypatch.setattr("league.messaging.transports.mail.is_this_machine_only", lambda host: False)
    with closing(Mailbox(tls_context=context)) as mailbox:
        given = ("club@club.test", "127.0.0.1", mailbox.port, "club")
        with pytest.raises(Refused, match="certificate"):
            services.connect_mail(*given, PASSWORD, by=None)
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "own.pem"))
        with pytest.raises(Refused, match="password"):
            services.connect_mail(*given, "wrong", by=None)
        services.connect_mail(*given, PASSWORD, by=None)
    assert current_services().channels == [EMAIL]


def test_429_is_waited_out(telegram, run):
    telegram.faults = [error(429, "Too Many Requests", retry_after=100)]
    services.send_test("telegram-group", by=None)
    run(99)
    assert telegram.messages == []
    run(2)
    assert len(telegram.messages) == 1


def test_403_from_a_member_sends_it_by_e_mail_and_from_the_group_tells_the_desk(
    telegram, mailbox, run, client, organiser
):
    (player,) = make_players(1, email="member@club.test")
    link_telegram(player, 51)
    telegram.blocked = {51, GROUP}
    queue_private(player, "news", "Hello", "Text")
    coming_night()
    run()
    assert member_with(51) is None and len(mailbox.letters) == 1
    client.force_login(organiser)
    assert "Add it to the group again" in client.get("/admin/").text
    telegram.blocked.clear()
    run()
    assert len(telegram.chat(GROUP)) == 1 and "to the group again" not in client.get("/admin/").text


def test_409_is_shown_and_passes(telegram, run, client, organiser):
    client.force_login(organiser)
    telegram.has_rival = True
    run()
    assert "Another program" in client.get("/admin/messages/").text
    telegram.has_rival = False
    run()
    assert "Another program" not in client.get("/admin/messages/").text


def test_a_migrated_group_is_followed(telegram, linked, run):
    (player,), supergroup = linked(1), -1001234567890
    coming_night()
    run()
    telegram.migrated[GROUP] = supergroup
    telegram.press(player.pk, telegram.chat(GROUP)[0])
    run()
    (invitation,) = telegram.chat(supergroup)
    assert current_services().group_id == supergroup and "Coming: 1" in invitation["text"]


def test_long_text_is_cut_to_telegrams_limits(telegram):
    bot = services.current_bot()
    bot.send(GROUP, "🏆 x" * 3000, [])
    bot.send_picture(GROUP, "🏆" * 700, b"\x89PNG")
    assert [text[0] + text[-1] for text in telegram.texts] == ["🏆…"] * 2


def test_the_bot_goes_through_the_proxy(telegram):
    with closing(Telegram()) as proxy:
        services.set_proxy(proxy.url, by=None)
        services.current_bot().send(GROUP, "Hello", [])
    assert proxy.paths == [f"{telegram.url}/bot{TOKEN}/sendMessage"] and telegram.messages == []
    with pytest.raises(Refused):
        services.set_proxy("tg://proxy?server=x", by=None)


def test_posts_through_apprise_go_through_the_proxy_too(webhook):
    channel = current_services().channels[0]
    with closing(Webhook()) as proxy:
        services.set_proxy(proxy.url, by=None)
        proxy.faults = ["refuse"]
        for texts in ([], ["This is a test. The club's messages will come here."]):
            services.send_test(channel, by=None)
            send_waiting(channel, podium)
            assert proxy.texts == texts and webhook.texts == []


def test_a_mailbox_pasted_with_spaces_is_connected(mailbox, client, organiser):
    typed = {"sender": "new@club.test", "host": "127.0.0.1", "port": mailbox.port, "user": "club"}
    client.force_login(organiser)
    client.post("/admin/messages/mail/", {name: f" {value} " for name, value in typed.items()})
    assert current_services().mail_sender == "new@club.test"


def test_the_stand_in_notices_a_reply_that_telegram_would_not_give():
    chat = {"id": 1, "type": "private"}
    check_reply({"message_id": 1, "date": 1, "chat": chat}, "Message")
    for wrong in ({"id": 1}, chat | {"id": "1"}, chat | {"name": "Made up"}):
        with pytest.raises((AssertionError, KeyError)):
            check_reply({"message_id": 1, "date": 1, "chat": wrong}, "Message")


def test_secrets_stay_out_of_pages_logs_and_backups_and_a_restored_club_repeats_nothing(
    telegram, mailbox, webhook, run, client, organiser, caplog, tmp_path, settings
):
    settings.TRIKON_HOME = tmp_path
    (player,) = make_players(1, email="member@club.test")
    queue_private(player, "link", "Hello", "Yours:", sign_in_at="http://club.test")
    services.set_proxy(telegram.url.replace("//", "//user:proxy-secret@"), by=None)
    coming_night()
    telegram.faults, mailbox.faults, webhook.faults = ["die"], ["die", "die"], ["die"]
    run()
    client.force_login(organiser)
    seen = [
        client.get(f"/admin/messages/{page}").text for page in ("", "bot/", "mail/", "apprise/", "proxy/")
    ]
    seen += [
        client.post("/admin/messages/bot/", {"token": TOKEN + "x"}).text,
        client.get("/admin/trail/").text,
    ]
    backup = gzip.decompress(make_backup(tmp_path / "club").path.read_bytes()).decode()
    assert "does not accept the token" in seen[-2] and "Yours:" in backup and "unreachable" in caplog.text
    for secret in (TOKEN, PASSWORD, "secret-path", "proxy-secret", player.link_token):
        assert secret not in "".join([*seen, backup, caplog.text])

    assert "telegram-updates" not in backup
    Secret.objects.all().delete()
    ChannelState.objects.all().delete()
    sent, asked = len(mailbox.letters), len(telegram.paths)
    run(600)
    home = client.get("/admin/").text
    assert len(telegram.paths) == asked and "tries again" not in client.get("/admin/messages/").text
    assert [home.count(lost) for lost in ("token and the proxy", "s password.", "s address.")] == [1, 1, 1]
    services.connect_mail("club@club.test", "127.0.0.1", mailbox.port, "club", PASSWORD, by=None)
    services.connect_bot(TOKEN, by=None)
    services.add_apprise(webhook.address, by=None)
    run()
    assert len(mailbox.letters) == sent and len(current_services().group_channels) == 2


def test_a_bot_that_was_switched_off_by_a_slip_finds_its_members_and_group_again(
    telegram, linked, run, client, organiser
):
    (player,) = linked(1)
    queue_private(player, "news", "Hello", "Text")
    client.force_login(organiser)
    client.post("/admin/messages/telegram/off/", {"confirmed": "yes"})
    run()
    assert current_services().channels == telegram.messages == [] and not Secret.objects.exists()

    client.post("/admin/messages/bot/", {"token": f"Use this token: {TOKEN}"})
    coming_night()
    run()
    assert member_with(player.pk) == player
    assert [message["chat_id"] for message in telegram.messages] == [GROUP]


def test_a_member_chooses_on_their_own_page(telegram, linked, client):
    (player,) = linked(1)
    client.post(sign_in_path(player))
    client.post("/messages/", {"language": "ru"})
    client.post("/messages/", {"unlink": ""})
    assert list(Contact.objects.values_list("language", "stopped", "telegram_id")) == [("ru", True, None)]


def test_the_demo_sends_nothing(telegram, run, settings):
    settings.TRIKON_DEMO = True
    coming_night()
    run()
    assert telegram.messages == []
    with pytest.raises(Refused, match="demo"):
        services.connect_bot(TOKEN, by=None)


def set_up_a_club(mail_port, webhook):
    Club.objects.create(pk=1, name="Sample club")
    services.connect_bot(TOKEN, by=None)
    services.connect_mail("club@club.test", "127.0.0.1", mail_port, "club", PASSWORD, by=None)
    services.add_apprise(webhook, by=None)
    by_bot, by_mail = make_players(2, email="member@club.test")
    link_telegram(by_bot, 51)
    for player in (by_bot, by_mail):
        for topic in ("first", "second"):
            queue_private(player, topic, topic, topic)
    services.send_test(current_services().group_channels[0], by=None)


def start_a_night_of_bots():
    return start_night(make_players(2, is_bot=True), round_count=1, hands_per_round=1).pk


def test_play_goes_on_while_every_service_hangs_and_a_kill_loses_nothing(new_site, stand_in):
    with closing(Mailbox()) as mailbox, closing(Webhook()) as webhook:
        site, everyone = new_site(TRIKON_TELEGRAM_API=stand_in.url), (stand_in, mailbox, webhook)
        for service in everyone:
            service.faults = ["hang"] * 9
        site.call(set_up_a_club, mailbox.port, webhook.address)
        site.start()
        wait_until(lambda: all(service.hanging.is_set() for service in everyone))
        night = site.call(start_a_night_of_bots)
        wait_until(lambda: site.get(f"/api/v1/tournaments/{night}/").json()["status"] == "finished")
        site.kill()
        assert [service.texts for service in everyone] == [[], [], []]

        for service in everyone:
            service.faults = []
        stand_in.say(51, "/stop@club_bot", chat=GROUP)
        stand_in.say(51, "/next")
        site.start()
        wait_until(lambda: len(stand_in.texts) >= 3 and len(mailbox.texts) >= 2 and webhook.texts)
        assert stand_in.texts == ["first", "second", "No night is planned yet."]
        assert [letter["Subject"] for letter in mailbox.letters] == ["first", "second"]
        assert TOKEN not in site.output and "Traceback" not in site.output


def test_a_clock_that_is_set_back_holds_up_no_message_and_makes_no_news_old(webhook, run, clock):
    webhook.faults = ["refuse"]
    services.send_test(current_services().channels[-1], by=None)
    run(0)
    beat()
    clock.shift(-3600)
    beat()
    play_until(night := start_night(2, round_count=1, hands_per_round=1))
    run()
    assert [night.name in text for text in webhook.texts] == [False, True]
