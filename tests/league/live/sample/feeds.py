from django.utils import timezone

from league.live.feeds import Feed, Frame, register, template_feed, version_now
from league.players.models import Club


def notice(topic_id):
    return {"notice": Club.objects.get().name, "zone": timezone.get_current_timezone_name()}


def draw_hand(topic_id, viewers):
    version, name = version_now(), Club.objects.get().name
    return {viewer: Frame(version, f"<p id=hand>{name} for {viewer.player_id}</p>") for viewer in viewers}


register(template_feed("sample_notice", "notice", "sample/notice.html", notice, min_interval=0))
register(
    template_feed("sample_desk", "notice", "sample/notice.html", notice, min_interval=0, staff_only=True)
)
register(Feed("sample_hand", "notice", draw_hand, personal=True))
