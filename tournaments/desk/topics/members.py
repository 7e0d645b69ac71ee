from django.utils.translation import gettext_lazy as _

from tournaments.desk.topic import Topic

TOPIC = Topic(_("People"), models=("players.player", "players"))
