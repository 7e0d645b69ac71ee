"""Which streams watch which topics, and drawing for them when one changes.

All of it lives on the event loop. Only `Hub.notify` and `Hub.latest` may be called from another thread.
"""

import asyncio
import logging
from collections.abc import Collection, Iterable
from contextlib import suppress

from league.live.feeds import FEEDS, Feed, Frame, Viewer, is_members_only
from league.live.rendering import RenderedFrames, RenderJob, RenderWorker, event
from league.live.tokens import StreamToken, current_session_hashes

logger = logging.getLogger(__name__)
RETRY_SECONDS = 3.0
SHARED_FROM = 1.0
"""A feed that is drawn no more often than this may start a new page with its latest frame."""


class Stream:
    """One open page. It holds the newest unsent event of each kind, so a slow phone costs no memory."""

    def __init__(self, tickets: Collection[StreamToken], session_key: str = "") -> None:
        self.tickets = tickets
        self.session_key = session_key
        self.seals = {ticket.seal for ticket in tickets if ticket.seal}
        self.unsent: dict[str, bytes] = {}
        self.shown: dict[str, int] = {}
        self.ready = asyncio.Event()
        self.closed = False

    def offer(self, key: str, data: bytes) -> None:
        if not self.closed:
            self.unsent[key] = data
            self.ready.set()

    def show(self, key: str, drawn: RenderedFrames) -> None:
        """A busy topic redraws feeds that have not changed; a room of phones need not hear of that."""
        if self.shown.get(key) != (digest := hash(drawn.frame.html)):
            self.shown[key] = digest
            self.offer(key, drawn.event)

    def close(self) -> None:
        self.closed = True
        self.ready.set()

    def end(self) -> None:
        """Close, and tell the page that its tokens are no longer good."""
        self.unsent = {"end": event("end")}
        self.close()

    def check_seal(self, current: dict[str, str]) -> None:
        if self.seals != {current.get(self.session_key)}:
            self.end()

    async def take(self) -> bytes:
        await self.ready.wait()
        self.ready.clear()
        unsent, self.unsent = self.unsent, {}
        return b"".join(unsent.values())


Watcher = tuple[Stream, StreamToken]


class Channel:
    """One feed of one topic. It draws once at a time; changes that come meanwhile are drawn together."""

    def __init__(self, hub: "Hub", feed: Feed, topic_id: int) -> None:
        self.hub, self.feed, self.topic_id = hub, feed, topic_id
        self.watchers: set[Watcher] = set()
        self.behind: set[Watcher] = set()
        self.latest: dict[Viewer, Frame] = {}
        self.task: asyncio.Task[None] | None = None

    def refresh(self, watchers: Iterable[Watcher]) -> None:
        self.behind.update(watchers)
        if self.task is None or self.task.done():
            self.task = asyncio.create_task(self.catch_up())

    async def catch_up(self) -> None:
        while due := self.behind & self.watchers:
            self.behind = set()
            try:
                await self.deliver(due)
            except Exception:
                logger.exception("Could not draw %s %s.", self.feed.name, self.topic_id)
                self.behind |= due
                await asyncio.sleep(RETRY_SECONDS)
            await asyncio.sleep(self.feed.min_interval)

    async def deliver(self, due: set[Watcher]) -> None:
        sealed = {stream for stream, ticket in due if ticket.seal}
        tickets, session_keys = {ticket for _, ticket in due}, {stream.session_key for stream in sealed}
        workshop = self.hub.urgent if self.feed.urgent else self.hub.calm
        events, seals = await workshop.draw(RenderJob(self.feed, self.topic_id, tickets, session_keys))
        for stream in sealed:
            stream.check_seal(seals)
        for stream, ticket in due:
            if ticket in events:
                stream.show(ticket.key, events[ticket])
        if self.feed.min_interval >= SHARED_FROM and not self.feed.personal:
            self.latest = {ticket.viewer: drawn.frame for ticket, drawn in events.items()}


class Hub:
    def __init__(self) -> None:
        self.loop: asyncio.AbstractEventLoop | None = None
        self.streams: set[Stream] = set()
        self.topics: dict[str, dict[str, Channel]] = {}
        self.closing = False
        self.urgent, self.calm = RenderWorker("live-urgent"), RenderWorker("live-calm")

    def join(self, stream: Stream) -> None:
        """Subscribe, then draw: whatever changes from here on is either in that frame or in the next."""
        self.loop = asyncio.get_running_loop()
        self.streams.add(stream)
        for ticket in stream.tickets:
            channels = self.topics.setdefault(topic_of(ticket), {})
            if ticket.feed not in channels:
                channels[ticket.feed] = Channel(self, FEEDS[ticket.feed], ticket.topic_id)
            channels[ticket.feed].watchers.add((stream, ticket))
            channels[ticket.feed].refresh([(stream, ticket)])

    def leave(self, stream: Stream) -> None:
        self.streams.discard(stream)
        for ticket in stream.tickets:
            channels = self.topics[topic_of(ticket)]
            channels[ticket.feed].watchers.discard((stream, ticket))
            if not channels[ticket.feed].watchers:
                del channels[ticket.feed]
            if not channels:
                del self.topics[topic_of(ticket)]

    def notify(self, topics: Iterable[str]) -> None:
        watched = [topic for topic in topics if topic in self.topics]
        if watched and self.loop:
            with suppress(RuntimeError):  # The loop has closed: the site is stopping.
                self.loop.call_soon_threadsafe(self.redraw, watched)

    def latest(self, ticket: StreamToken) -> Frame | None:
        """The frame that other pages are showing, if the feed is busy. The stream brings the next."""
        channel = self.topics.get(topic_of(ticket), {}).get(ticket.feed)
        is_busy = channel is not None and channel.task is not None and not channel.task.done()
        return channel.latest.get(ticket.viewer) if channel and is_busy else None

    def redraw(self, topics: Iterable[str]) -> None:
        for topic in topics:
            for channel in self.topics.get(topic, {}).values():
                channel.refresh(channel.watchers)

    def redraw_all(self) -> None:
        self.redraw(self.topics)

    def close(self) -> None:
        """Open streams would hang a shutdown. Their pages reconnect when the site is back."""
        self.closing = True
        for stream in self.streams:
            stream.close()

    async def end_signed_out(self, streams: Iterable[Stream]) -> None:
        if sealed := [stream for stream in streams if stream.seals]:
            seals = await self.calm.run(current_session_hashes, {stream.session_key for stream in sealed})
            for stream in sealed:
                stream.check_seal(seals)

    async def end_shut_out(self, streams: Iterable[Stream]) -> None:
        """A page from before the site became members-only must load again, and so pass the door."""
        outside = [stream for stream in streams if not all(ticket.members_only for ticket in stream.tickets)]
        shut = await self.calm.run(is_members_only) if outside else False
        if shut:
            for stream in outside:
                stream.end()


def topic_of(ticket: StreamToken) -> str:
    return f"{FEEDS[ticket.feed].topic_kind}:{ticket.topic_id}"


hub = Hub()
