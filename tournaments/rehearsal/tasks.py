from league.live.alarms import periodic_task
from tournaments.rehearsal import demo, practice, process
from tournaments.rehearsal.demo_open_table import keep_a_table_open
from tournaments.rehearsal.throwaway_club import is_plain_demo


@periodic_task(10)
def clear_rehearsals() -> None:
    process.clear_leftovers()


@periodic_task(30)
def clear_practice_tables() -> None:
    practice.end_abandoned()
    practice.delete_ended()


@periodic_task(30)
def keep_demo_playing() -> None:
    if is_plain_demo():
        demo.keep_playing()
        keep_a_table_open()
