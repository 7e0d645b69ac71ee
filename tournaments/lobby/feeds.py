"""The live parts of the public pages."""

from league.live.feeds import register, template_feed
from tournaments.lobby import personal_feeds
from tournaments.lobby.caching import cached_feed
from tournaments.lobby.views import disputes, entries, home, projector, results, seasons, table, tournament

CACHED_FEEDS = ("season", "standings", "seating")

# A tournament's topic changes with every hand at every table, so its feeds get longer intervals.
for name, topic_kind, context, min_interval in [
    ("calendar", "club", home.calendar_context, 0.5),
    ("latest_results", "season", home.results_context, 0.5),
    ("season_leaders", "season", home.leaders_context, 0.5),
    ("season", "season", seasons.season_context, 0.5),
    ("tournament_head", "tournament", tournament.head_context, 1.0),
    ("tournament_card", "tournament", tournament.card_context, 3.0),
    ("standings", "tournament", tournament.standings_context, 1.5),
    ("seating", "tournament", tournament.seating_context, 3.0),
    ("projector", "tournament", projector.projector_context, 2.0),
    ("table_news", "tournament", table.news_context, 2.0),
]:
    feed = template_feed(name, topic_kind, f"lobby/live/{name}.html", context, min_interval=min_interval)
    register(cached_feed(feed) if name in CACHED_FEEDS else feed)


for name, template, own_context in [
    ("your_table", "lobby/live/your_table.html", personal_feeds.seat_context),
    ("next_step", "lobby/live/next_step.html", personal_feeds.next_step_context),
    ("withdrawn", "lobby/live/withdrawn.html", table.withdrawn_context),
    ("my_disputes", "lobby/disputes/list.html", disputes.disputes_context),
    ("dispute_notice", "lobby/disputes/notice.html", disputes.notice_context),
]:
    register(personal_feeds.personal_feed(name, template, own_context))

register(entries.OWN_ENTRY_FEED)
register(results.RESULTS_FEED)
register(results.TABLE_RESULT_FEED)
