"""What the club's lower apps ask of its higher ones: see league/hooks.py."""

from league import hooks
from league.backups import scheduled
from league.live.jobs import JOB_FUNCTIONS
from league.live.models import Job
from league.membership import roster_import
from league.players.club import current_club
from league.seasons import past_nights, ratings, update_table

hooks.current_club.register(current_club)
hooks.newest_sound_backup.register(scheduled.newest_sound)
hooks.require_no_lost_club.register(scheduled.require_no_lost_club)

JOB_FUNCTIONS[Job.Kind.RATINGS] = ratings.run_ratings_job
JOB_FUNCTIONS[Job.Kind.SEASON_TABLE] = update_table.run_table_job
JOB_FUNCTIONS[Job.Kind.PAST_NIGHTS] = past_nights.run_import_job
JOB_FUNCTIONS[Job.Kind.ROSTER] = roster_import.run_import_job
