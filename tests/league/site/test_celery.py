from datetime import timedelta

from celery import beat

from league.site.celery import Scheduler, app


def sleep_asked_for(scheduler_class, clock):
    """When the next sweep is half a second away."""
    scheduler = scheduler_class(app)
    scheduler.tick()
    clock.shift(timedelta(seconds=0.5))
    return round(scheduler.tick(), 3)


def test_beat_sleeps_until_the_sweep_is_due_where_celerys_own_wakes_early(clock):
    assert sleep_asked_for(Scheduler, clock) == 0.5
    assert sleep_asked_for(beat.Scheduler, clock) < 0.5
    assert app.conf.beat_scheduler == f"{Scheduler.__module__}:{Scheduler.__name__}"
