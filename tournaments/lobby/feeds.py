"""The live parts of the public pages."""

from league.live.feeds import register, template_feed
from tournaments.lobby import home_page, personal, season_page, table_page, tournament_page
from tournaments.lobby.caching import cached_feed
from tournaments.lobby.disputes import following
from tournaments.lobby.getting_in import own_entry
from tournaments.lobby.results import feeds as results
from tournaments.lobby.room import projector

COSTLY = ("season", "standings", "seating")

# A tournament's topic is told of every hand at every table, so its feeds are drawn at a calmer pace.
for name, topic_kind, context, min_interval in [
    ("calendar", "club", home_page.calendar_context, 0.5),
    ("latest_results", "season", home_page.results_context, 0.5),
    ("season_leaders", "season", home_page.leaders_context, 0.5),
    ("season", "season", season_page.season_context, 0.5),
    ("tournament_head", "tournament", tournament_page.head_context, 1.0),
    ("tournament_card", "tournament", tournament_page.card_context, 3.0),
    ("standings", "tournament", tournament_page.standings_context, 1.5),
    ("seating", "tournament", tournament_page.seating_context, 3.0),
    ("projector", "tournament", projector.projector_context, 2.0),
    ("table_news", "tournament", table_page.news_context, 2.0),
]:
    feed = template_feed(name, topic_kind, f"lobby/live/{name}.html", context, min_interval=min_interval)
    register(cached_feed(feed) if name in COSTLY else feed)

register(personal.personal_feed("your_table", "lobby/live/your_table.html", personal.seat_context))
register(personal.personal_feed("next_step", "lobby/live/next_step.html", personal.next_step_context))
register(personal.personal_feed("my_disputes", "lobby/disputes/list.html", following.disputes_context))
register(personal.personal_feed("dispute_notice", "lobby/disputes/notice.html", following.notice_context))
register(own_entry.FEED)
register(results.TABLES)
register(results.RESULT)
