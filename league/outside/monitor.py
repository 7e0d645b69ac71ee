"""Finding out, all the time, whether members can get through, and at which address."""

import asyncio
import math
import time
from datetime import timedelta
from typing import TYPE_CHECKING

from django.utils import timezone

from league.outside.address import MAX_WAIT, tunnel_watch
from league.outside.checking import check_address
from league.outside.gateway import Gateway
from league.outside.models import OutsideAccess, TunnelProblem

if TYPE_CHECKING:
    from league.outside.tunnel import Tunnel

CHECK_TIMEOUT_SECONDS = 3
QUICK_SECONDS, RETRY_SECONDS, IDLE_SECONDS = 3, 30, 300
"""Between checks: with visitors or just after a failure; long after a failure; otherwise."""
FAILURES_UNTIL_LOST = 2
ANNOUNCEMENT_SECONDS = 10
MAX_UNNOTICED_SECONDS = 15
SLOW_SECONDS = 1


class Monitor:
    """Call `look` again and again. It keeps the state in `access`, and leaves the saving to its caller."""

    def __init__(self, access: OutsideAccess, gateway: Gateway, tunnel: "Tunnel | None") -> None:
        self.access, self.gateway, self.tunnel = access, gateway, tunnel
        self.trusts_checks = bool(access.working_since or access.lost_at)
        """Some networks cannot call their own outside address, so a failed check alone proves nothing."""
        self.failures = 0
        self.checked_at = -math.inf
        self.worked_at = self.disconnected_at = self.failing_since = time.monotonic()
        self.candidates: tuple[str, ...] = ()

    async def look(self) -> None:
        await self._look()
        if self.trusts_checks:
            tunnel_watch.looked_at = time.monotonic()
            tunnel_watch.heard_at = max(self.worked_at, self.gateway.visited_at)

    async def _look(self) -> None:
        tunnel, access = self.tunnel, self.access
        access.offered_key = tunnel.offered_key if tunnel else ""
        if tunnel and not tunnel.connected:
            self.checked_at, self.failures, self.disconnected_at = -math.inf, 0, time.monotonic()
            tunnel_watch.troubled_at = self.disconnected_at
            self._failed(tunnel.problem, is_lost=True)
            return
        candidates = tunnel.candidates if tunnel and not access.address else ()
        if candidates != self.candidates or self._is_due():
            self.candidates = candidates
            await self._check()
        if self.failures and self.gateway.visited_at > self.failing_since:
            self.trusts_checks, access.lost_at = False, None

    def _is_due(self) -> bool:
        now, access = time.monotonic(), self.access
        if 0 < self.failures < FAILURES_UNTIL_LOST:
            return True
        if self.failures:
            tables_wait = access.lost_at and timezone.now() - access.lost_at < MAX_WAIT
            is_quick = tables_wait or self.gateway.in_use or now - self.failing_since < RETRY_SECONDS
            return now - self.checked_at > (QUICK_SECONDS if is_quick else RETRY_SECONDS)
        quiet_since = max(self.checked_at, self.gateway.visited_at if access.working_since else -math.inf)
        is_needed = self.gateway.in_use or now - tunnel_watch.expected_at < QUICK_SECONDS
        return now - quiet_since > (QUICK_SECONDS if is_needed else IDLE_SECONDS)

    async def _check(self) -> None:
        access, began = self.access, time.monotonic()
        problem = await self._find_address()
        self.checked_at = now = time.monotonic()
        if problem or now - began > SLOW_SECONDS:
            tunnel_watch.troubled_at = now
        if not problem:
            self.failures, self.trusts_checks, self.worked_at = 0, True, now
            access.problem, access.lost_at = "", None
            access.working_since = access.working_since or timezone.now()
            return
        self.failures += 1
        if self.failures == 1:
            self.failing_since = now
        is_early = problem == TunnelProblem.NO_ADDRESS and now - self.disconnected_at < ANNOUNCEMENT_SECONDS
        if self.failures >= FAILURES_UNTIL_LOST and not is_early:
            self._failed(problem, is_lost=self.trusts_checks)

    async def _find_address(self) -> str:
        """The problem, or an empty string. An announced address counts once this site has answered at it."""
        access = self.access
        if access.address:
            return await _problem_at(access.address)
        problem: str = TunnelProblem.NO_ADDRESS
        for url in self.candidates:
            if not (found := await _problem_at(url)):
                access.announced_address = self.gateway.url = url
                return ""
            if url == access.announced_address:
                # The rest are older.
                return found
        return problem

    def _failed(self, problem: str, *, is_lost: bool) -> None:
        access = self.access
        access.problem, access.working_since = problem, None
        if is_lost and access.lost_at is None:
            unnoticed = time.monotonic() - max(self.worked_at, self.gateway.visited_at)
            access.lost_at = timezone.now() - timedelta(seconds=min(unnoticed, MAX_UNNOTICED_SECONDS))


async def _problem_at(url: str) -> str:
    try:
        # The request's own timeout does not cover looking up the name, which hangs when the internet is away.
        async with asyncio.timeout(CHECK_TIMEOUT_SECONDS):
            return (await asyncio.to_thread(check_address, url, timeout=CHECK_TIMEOUT_SECONDS)).problem
    except TimeoutError:
        return TunnelProblem.NO_ANSWER
