"""Which faults a seed deals, and in what order. Nothing that happens in the run changes that."""

from random import Random
from typing import NamedTuple

SHORT_SECONDS, LONG_SHARE = (0, 0, 0, 1, 2), 1 / 8
"""The long ones outlast a whole turn."""
CLOCK, DISK, SERVICES = "stepped clock", "full disk", "broken services"
TUNNEL = CUT_TUNNEL, HUNG_TUNNEL = "cut tunnel", "hung tunnel"
KINDS = {
    "server": ("web process", "PostgreSQL", "worker", "Redis", "beat", CLOCK, DISK, SERVICES),
    "embedded": ("embedded server", "embedded server", CLOCK, DISK, CUT_TUNNEL, HUNG_TUNNEL, SERVICES),
}
CUT_SENDING_SHORT = ("embedded server", "PostgreSQL", "worker", "Redis", DISK, SERVICES)
"""Each may cost every messenger the answer to one message, which is then sent again."""
CLOCK_ERRORS = (-13 * 3600, -3600, -120, -20, 0, 20, 120, 3600, 13 * 3600)
FREE_KILOBYTES = (0, 8, 32, 128)


class Fault(NamedTuple):
    kind: str
    seconds: int
    """How long it lasts."""
    amount: int
    """By how many seconds the clock is wrong from now on, or the kilobytes that a full disk has left."""
    delay: float
    """After a tap has left a phone. The hard moment is between a move's commit and its answer."""

    def __str__(self) -> str:
        if self.kind == CLOCK:
            return f"{CLOCK}, to {self.amount:+} s from the true time"
        left = f" with {self.amount} KB left" if self.kind == DISK else ""
        return f"{self.kind}{left}, for {self.seconds} s"


def plan_faults(mode: str, count: int, seed: int, turn: int) -> list[Fault]:
    """Every kind is dealt before any is dealt again."""
    rng, faults, error = Random(f"{mode} {seed}"), list[Fault](), 0
    while len(faults) < count:
        for kind in rng.sample(KINDS[mode], len(KINDS[mode])):
            seconds = turn + 1 if rng.random() < LONG_SHARE else rng.choice(SHORT_SECONDS)
            if kind == KINDS[mode][0] and all(dealt.kind != kind for dealt in faults):
                # So that the shortest run has a long one too.
                seconds = turn + 1
            amount = 0
            if kind == CLOCK:
                seconds = 0
                amount = error = rng.choice([other for other in CLOCK_ERRORS if other != error])
            elif kind == DISK:
                amount = rng.choice(FREE_KILOBYTES)
            if kind in (DISK, HUNG_TUNNEL):
                # For less, nothing would notice.
                seconds = max(seconds, 2)
            faults.append(Fault(kind, seconds, amount, rng.uniform(0, 0.02)))
    return faults[:count]
