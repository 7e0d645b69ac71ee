from django.utils.translation import gettext_lazy as _

from tournaments.desk.topic import Topic

TOPIC = Topic(_("Club nights"), models=("events", "seasons"))
