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


def event(name: str, **data: object) -> bytes:
    return f"event: {name}\ndata: {json.dumps(data, ensure_ascii=False)}\n\n".encode()


class RenderJob(NamedTuple):
    feed: Feed
    topic_id: int
    tokens: Collection[StreamToken]
    signed_in: Collection[tuple[StreamToken, str, int | None]]
    """For each stream whose token is tied to a login: that token, its session key and the digest shown."""


class EncodedFrame(NamedTuple):
    frame: Frame
    event: bytes
    digest: int
    """Of the content, without its version."""


class RenderResult(NamedTuple):
    events: dict[StreamToken, EncodedFrame]
    session_hashes: dict[str, str]
    """By key, of the sessions that are to be sent something new."""


def render_jobs(jobs: Sequence[RenderJob]) -> list[RenderResult]:
    """Render and encode once for each distinct viewer."""
    wanted: defaultdict[Feed, defaultdict[int, set[Viewer]]] = defaultdict(lambda: defaultdict(set))
    for job in jobs:
        wanted[job.feed][job.topic_id].update(token.viewer for token in job.tokens)
    frames = {feed: _render_feed(feed, viewers) for feed, viewers in wanted.items()}
    events = [_encode(job.tokens, frames[job.feed].get(job.topic_id, {})) for job in jobs]
    session_keys = {
        session_key
        for job, encoded in zip(jobs, events, strict=True)
        for token, session_key, shown in job.signed_in
        if token in encoded and encoded[token].digest != shown
    }
    # Read after rendering, so that cards dealt after a sign-out cannot reach that phone.
    session_hashes = dict.fromkeys(session_keys, "") | current_session_hashes(session_keys)
    return [RenderResult(encoded, session_hashes) for encoded in events]


def _render_feed(feed: Feed, viewers: Mapping[int, Collection[Viewer]]) -> Mapping[int, Frames]:
    """Frames by topic id. A topic whose row was deleted is left out."""
    with timezone.override(club_time_zone()) if feed.shows_local_time else nullcontext():
        if feed.render_many:
            return feed.render_many(viewers)
        frames = {}
        for topic_id in viewers:
            with suppress(ObjectDoesNotExist, Http404):
                frames[topic_id] = feed.render(topic_id, viewers[topic_id])
        return frames


def _encode(tokens: Collection[StreamToken], frames: Frames) -> dict[StreamToken, EncodedFrame]:
    rendered = {
        viewer: EncodedFrame(frame, _frame_event(key, frame), hash(frame.data or frame.html))
        for viewer, key in {token.viewer: token.key for token in tokens}.items()
        if (frame := frames.get(viewer))
    }
    return {token: rendered[token.viewer] for token in tokens if token.viewer in rendered}


def _frame_event(key: str, frame: Frame) -> bytes:
    if not frame.data:
        return event("frame", key=key, version=frame.version, html=frame.html)
    # The data is JSON already, and most of it was encoded once for all the viewers.
    return f'event: frame\ndata: {{"key":"{key}","version":{frame.version},"data":{frame.data}}}\n\n'.encode()


class QueuedJob(NamedTuple):
    job: RenderJob
    done: asyncio.Future[RenderResult]


class RenderWorker:
    """A queue of jobs, and the thread that renders them in batches. Call it on the event loop only."""

    def __init__(self, name: str, max_batch: int = 4) -> None:
        """No job's frames are sent until its whole batch is rendered."""
        self.max_batch = max_batch
        self.thread = ThreadPoolExecutor(1, thread_name_prefix=name)
        self.queue: list[QueuedJob] = []
        self.task: asyncio.Task[None] | None = None

    async def render(self, job: RenderJob) -> RenderResult:
        queued = QueuedJob(job, asyncio.get_running_loop().create_future())
        self.queue.append(queued)
        if self.task is None or self.task.done():
            self.task = asyncio.create_task(self._process_queue())
        return await asyncio.shield(queued.done)

    def pending(self) -> list[asyncio.Future[RenderResult]]:
        return [queued.done for queued in self.queue]

    async def catch_up(self) -> None:
        """Wait until every job that is queued so far is rendered."""
        if self.queue:
            await asyncio.wait(self.pending())

    async def run(self, work: Callable[..., T], *args: Any) -> T:
        """Do other work with the database, between two batches."""

        def run_and_close() -> T:
            try:
                return work(*args)
            finally:
                close_old_connections()

        return await asyncio.get_running_loop().run_in_executor(self.thread, run_and_close)

    async def _process_queue(self) -> None:
        while batch := self.queue[: self.max_batch]:
            await self._render_batch(batch)
            del self.queue[: len(batch)]

    async def _render_batch(self, batch: list[QueuedJob]) -> None:
        try:
            results = await self.run(render_jobs, [queued.job for queued in batch])
        except Exception as error:
            if len(batch) == 1:
                batch[0].done.set_exception(error)
            else:
                # Retry one by one, so that a job that fails does not fail the others.
                for queued in batch:
                    await self._render_batch([queued])
        else:
            for queued, result in zip(batch, results, strict=True):
                queued.done.set_result(result)
