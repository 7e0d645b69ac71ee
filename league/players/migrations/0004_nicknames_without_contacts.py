from collections import Counter

from django.db import migrations, models
from django.utils import translation

import league.players.models
from league.spelling import fold, phone_key, split_contacts


def move_contacts(row):
    """Take the contacts out of the nickname. Returns those that found their field taken by another."""
    was = row.nickname
    row.nickname, email, phone = split_contacts(was)
    row.email, row.phone = row.email or email, row.phone or phone[:40]
    others = was.replace(email, "", 1).replace(phone, "", 1)
    all_kept = email.casefold() in ("", row.email.casefold()) and phone_key(phone) in (
        "",
        phone_key(row.phone),
    )
    if all_kept and not any(split_contacts(others)[1:]):
        return None
    return {"nickname": was, "email": email, "phone": phone[:40]}


def with_contacts(model):
    return [row for row in model.objects.exclude(nickname="") if any(split_contacts(row.nickname)[1:])]


def mend_nicknames(apps, schema_editor):
    for asked in with_contacts(apps.get_model("players", "JoinRequest")):
        if left := move_contacts(asked):
            asked.note = f"{asked.note} {left['nickname']}".strip()
        asked.save()
    Player = apps.get_model("players", "Player")
    mended = with_contacts(Player)
    for player in mended:
        if left := move_contacts(player):
            player.former_names.create(name=player.name, name_number=player.name_number, **left)
        player.nickname_key = fold(player.nickname)
        player.search_key = f"{player.name_key} {player.nickname_key}".strip()
        player.nickname_number = player.last_nickname_number = 0
        if player.nickname:
            sharing = Player.objects.filter(nickname_key=player.nickname_key, is_guest=False)
            number = 1 + max(sharing.values_list("last_nickname_number", flat=True), default=0)
            sharing.update(last_nickname_number=number)
            player.nickname_number = player.last_nickname_number = number
        player.save()
    if mended:
        relabel(Player.objects.filter(is_guest=False), apps.get_model("players", "Club").objects.first())


def relabel(members, club):
    names = Counter(player.name_key for player in members)
    nicknames = Counter(player.nickname_key for player in members)
    both = Counter((player.name_key, player.nickname_key) for player in members)
    with translation.override(club.language):
        nameless = translation.gettext("Player #%(number)s")
    for player in members:
        if names[player.name_key] == player.name_number == 1:
            full = player.name
        elif player.nickname and both[player.name_key, player.nickname_key] == 1:
            full = f"{player.name} ({player.nickname})"
        else:
            full = f"{player.name} #{player.name_number}"
        if not club.nicknames_only:
            label = full
        elif not player.nickname:
            label = nameless % {"number": player.pk}
        elif nicknames[player.nickname_key] == player.nickname_number == 1:
            label = player.nickname
        else:
            label = f"{player.nickname} #{player.nickname_number}"
        if (label, full) != (player.label, player.full_label):
            members.filter(pk=player.pk).update(label=label, label_key=fold(label), full_label=full)


class Migration(migrations.Migration):
    dependencies = [
        ("players", "0003_restored_secrets"),
    ]

    operations = [
        migrations.AlterField(
            model_name="joinrequest",
            name="nickname",
            field=models.CharField(
                blank=True,
                max_length=60,
                validators=[league.players.models.validate_nickname],
                verbose_name="nickname",
            ),
        ),
        migrations.AlterField(
            model_name="joinrequest",
            name="note",
            field=models.CharField(blank=True, max_length=400, verbose_name="a word for the organiser"),
        ),
        migrations.AlterField(
            model_name="player",
            name="nickname",
            field=models.CharField(
                blank=True,
                max_length=60,
                validators=[league.players.models.validate_nickname],
                verbose_name="nickname",
            ),
        ),
        migrations.RunPython(mend_nicknames, migrations.RunPython.noop),
    ]
