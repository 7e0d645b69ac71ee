from tests.harness.processes import wait_until


def schedule_bots():
    from tests.nights import make_night, make_players

    return make_night(make_players(9, is_bot=True), game="seka", round_count=2, hands_per_round=3).pk


def results():
    from league.seasons.models import Result

    return Result.objects.count()


def test_two_workers_on_postgresql_and_redis_run_a_tournament_to_its_end(server_site):
    site = server_site(workers=2).wait_until_healthy()
    site.python(f"from {__name__} import schedule_bots; schedule_bots()")
    wait_until(lambda: any("tasks.settle" in worker.output for worker in site.workers), "the last task")
    wait_until(lambda: site.call(results) == 9, "the results")
    assert all("tasks.end_turn" in worker.output for worker in site.workers)
    assert not any("Traceback" in worker.output for worker in site.workers)
    assert site.command("verify").returncode == 0
