"""A thread that draws. What is ordered while it is busy is drawn together, which costs less for each."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple, TypeVar

from django.db import close_old_connections

from league.live.drawing import Filled, Order, fill_orders

T = TypeVar("T")
MOST_AT_ONCE = 8
"""The first of a batch waits for the last."""


class Job(NamedTuple):
    order: Order
    done: asyncio.Future[Filled]


class Workshop:
    """Call it on the event loop only."""

    def __init__(self, name: str) -> None:
        self.thread = ThreadPoolExecutor(1, thread_name_prefix=name)
        self.jobs: list[Job] = []
        self.task: asyncio.Task[None] | None = None

    async def draw(self, order: Order) -> Filled:
        job = Job(order, asyncio.get_running_loop().create_future())
        self.jobs.append(job)
        if self.task is None or self.task.done():
            self.task = asyncio.create_task(self._work_through())
        return await asyncio.shield(job.done)

    def in_hand(self) -> list[asyncio.Future[Filled]]:
        return [job.done for job in self.jobs]

    async def catch_up(self) -> None:
        """Wait until all that has been ordered so far is drawn."""
        if self.jobs:
            await asyncio.wait(self.in_hand())

    async def run(self, work: Callable[..., T], *args: Any) -> T:
        """Do other work with the database, between two batches."""

        def tidily() -> T:
            try:
                return work(*args)
            finally:
                close_old_connections()

        return await asyncio.get_running_loop().run_in_executor(self.thread, tidily)

    async def _work_through(self) -> None:
        while batch := self.jobs[:MOST_AT_ONCE]:
            await self._fill(batch)
            del self.jobs[: len(batch)]

    async def _fill(self, batch: list[Job]) -> None:
        try:
            results = await self.run(fill_orders, [job.order for job in batch])
        except Exception as error:
            if len(batch) == 1:
                batch[0].done.set_exception(error)
            else:
                # One table that cannot be drawn must not stop the others.
                for job in batch:
                    await self._fill([job])
        else:
            for job, result in zip(batch, results, strict=True):
                job.done.set_result(result)
