"""What `league.live` needs of the apps above it: the club's settings, and the functions that do jobs."""

from league.live import feeds
from league.live.jobs import JOB_FUNCTIONS
from league.live.models import Job
from league.membership import roster_import
from league.players.club import current_club
from league.seasons import past_nights, ratings, update_table

feeds.current_club = current_club

JOB_FUNCTIONS[Job.Kind.RATINGS] = ratings.run_ratings_job
JOB_FUNCTIONS[Job.Kind.SEASON_TABLE] = update_table.run_table_job
JOB_FUNCTIONS[Job.Kind.PAST_NIGHTS] = past_nights.run_import_job
JOB_FUNCTIONS[Job.Kind.ROSTER] = roster_import.run_import_job
