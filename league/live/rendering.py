"""Rendering feeds for open streams. It reads the database, so it runs on a thread, not the event loop."""

import asyncio
import json
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext, suppress
from typing import Any, NamedTuple, TypeVar

from django.core.exceptions import ObjectDoesNotExist
from django.db import close_old_connections
from django.http import Http404
from django.utils import timezone

from league.live.feeds import Feed, Frame, Frames, Viewer, club_time_zone
from league.live.tokens import StreamToken, current_session_hashes

T = TypeVar("T")
MAX_AT_ONCE = 8
"""The first of a batch waits for the last."""


def event(name: str, **data: object) -> bytes:
    return f"event: {name}\ndata: {json.dumps(data, ensure_ascii=False)}\n\n".encode()


class RenderJob(NamedTuple):
    feed: Feed
    topic_id: int
    tickets: Collection[StreamToken]
    session_keys: Collection[str]
    """Of the streams whose tickets are sealed."""


class RenderedFrames(NamedTuple):
    frame: Frame
    event: bytes


class RenderResult(NamedTuple):
    events: dict[StreamToken, RenderedFrames]
    seals: dict[str, str]
    """By session key."""


def render_jobs(orders: Sequence[RenderJob]) -> list[RenderResult]:
    """One drawing, and one encoding, for each distinct viewer."""
    wanted: defaultdict[Feed, defaultdict[int, set[Viewer]]] = defaultdict(lambda: defaultdict(set))
    for order in orders:
        wanted[order.feed][order.topic_id].update(ticket.viewer for ticket in order.tickets)
    frames = {feed: _draw(feed, viewers) for feed, viewers in wanted.items()}
    # After the drawing, so that nothing dealt after a sign-out can reach that phone.
    seals = current_session_hashes({key for order in orders for key in order.session_keys})
    return [
        RenderResult(_encode(one.tickets, frames[one.feed].get(one.topic_id, {})), seals) for one in orders
    ]


def _draw(feed: Feed, viewers: Mapping[int, Collection[Viewer]]) -> Mapping[int, Frames]:
    """A topic that is gone is left out."""
    with timezone.override(club_time_zone()) if feed.shows_local_time else nullcontext():
        if feed.draw_many:
            return feed.draw_many(viewers)
        frames = {}
        for topic_id in viewers:
            with suppress(ObjectDoesNotExist, Http404):
                frames[topic_id] = feed.draw(topic_id, viewers[topic_id])
        return frames


def _encode(tickets: Collection[StreamToken], frames: Frames) -> dict[StreamToken, RenderedFrames]:
    drawn = {
        viewer: RenderedFrames(frame, event("frame", key=key, version=frame.version, html=frame.html))
        for viewer, key in {ticket.viewer: ticket.key for ticket in tickets}.items()
        if (frame := frames.get(viewer))
    }
    return {ticket: drawn[ticket.viewer] for ticket in tickets if ticket.viewer in drawn}


class QueuedJob(NamedTuple):
    order: RenderJob
    done: asyncio.Future[RenderResult]


class RenderWorker:
    """Call it on the event loop only."""

    def __init__(self, name: str) -> None:
        self.thread = ThreadPoolExecutor(1, thread_name_prefix=name)
        self.jobs: list[QueuedJob] = []
        self.task: asyncio.Task[None] | None = None

    async def draw(self, order: RenderJob) -> RenderResult:
        job = QueuedJob(order, asyncio.get_running_loop().create_future())
        self.jobs.append(job)
        if self.task is None or self.task.done():
            self.task = asyncio.create_task(self._work_through())
        return await asyncio.shield(job.done)

    def in_hand(self) -> list[asyncio.Future[RenderResult]]:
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
        while batch := self.jobs[:MAX_AT_ONCE]:
            await self._fill(batch)
            del self.jobs[: len(batch)]

    async def _fill(self, batch: list[QueuedJob]) -> None:
        try:
            results = await self.run(render_jobs, [job.order for job in batch])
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
