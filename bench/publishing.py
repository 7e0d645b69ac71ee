"""Publishing one more night of 48 players in the old club: `python -m bench.publishing [MEMBERS [NIGHTS]]`.

Each figure is one turn of the publishing task, as the site runs it: making the copy in processes of its own,
and sending what changed to OpenSSH's SFTP server on loopback. The target is judged on the time that passed.
The CPU time is the task's and its processes', without the server's. The first copy takes many minutes.
"""

import json
import sys
import time
from importlib import import_module
from math import inf

import psutil

from bench.big_club import MEMBERS, NIGHTS, old_club
from bench.figures import Figure, show
from tests.harness.static_hosts import USER, sftp_host

TARGET_SECONDS = 10
ADDRESS = "https://example.org/"


def set_up(host: dict[str, str], host_key: str) -> str:
    """Runs inside the site, and gives the key that the server is to let in."""
    from league.online.ssh_keys import public_key
    from tournaments.publishing.destinations import OWN_KEY, save_destination
    from tournaments.publishing.models import Destination

    save_destination(**host, user=USER, password="", address=ADDRESS, by=None)
    Destination.objects.update(host_key=host_key)
    return public_key(OWN_KEY)


def finish_the_night() -> None:
    """Runs inside the site."""
    from tests.nights import play_until
    from tournaments.events.models import Tournament
    from tournaments.payouts.settlement import settle

    night = Tournament.objects.get(status=Tournament.Status.RUNNING)
    play_until(night)
    settle(night.pk)


def add_a_member() -> None:
    """Runs inside the site."""
    from league.players.members import add_player

    add_player("Sample newcomer", by=None)


def publish() -> None:
    """Runs inside the site, and prints the seconds that passed and the CPU's."""
    from tournaments.publishing.destinations import publish_now
    from tournaments.publishing.models import Destination
    from tournaments.publishing.sending import send_if_due

    def clocks() -> tuple[float, float]:
        return time.monotonic(), sum(psutil.Process().cpu_times()[:4])

    publish_now(by=None)
    before = clocks()
    send_if_due()
    spent = [now - then for now, then in zip(clocks(), before, strict=True)]
    destination = Destination.objects.get()
    assert not (destination.problem or destination.is_waiting), destination.detail
    print(json.dumps(spent))


def main(members: int = MEMBERS, nights: int = NIGHTS) -> int:
    # The site finds a function by its module's name, which here may be `__main__`.
    inside = import_module("bench.publishing")
    with old_club("embedded", members, nights) as site, sftp_host(site.home.parent / "host") as host:

        def files() -> set[tuple[str, int]]:
            return {(str(path), path.stat().st_mtime_ns) for path in host.folder.rglob("*") if path.is_file()}

        def turn(what: str, target: float = inf) -> Figure:
            before = files()
            code = "import django; django.setup(); from bench.publishing import publish; publish()"
            task = site.spawn("-c", code)
            assert task.popen.wait() == 0, task.output
            (seconds, cpu), after = json.loads(task.output.splitlines()[-1]), files()
            measured = f"{seconds:.1f} s, CPU {cpu:.1f} s; {len(after - before)} of {len(after)} files sent"
            return Figure(what, measured, "" if target == inf else f"under {target} s", seconds < target)

        host.sshd.authorize(site.call(inside.set_up, host.settings, host.sshd.host_key))
        figures = [turn("The first copy"), turn("Nothing has changed")]
        site.call(inside.finish_the_night)
        figures.append(turn("One more night", TARGET_SECONDS))
        site.call(inside.add_a_member)
        figures.append(turn("A staff act after which every page is checked"))
    return show(f"Publishing a club of {members} members and {nights} nights", figures)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
