"""The hub knows which streams watch which topics, and sends them new frames when a topic changes.

It runs on the event loop. Only `Hub.notify` and `Hub.latest` may be called from another thread.
"""

import asyncio
import logging
from collections.abc import Collection, Iterable
from contextlib import suppress

from league.live.feeds import FEEDS, Feed, Frame, Viewer, is_members_only
from league.live.next_page import Turn, Waiter, find_turns
from league.live.rendering import EncodedFrame, RenderJob, RenderWorker, event
from league.live.tokens import StreamToken, current_session_hashes

logger = logging.getLogger(__name__)
RETRY_SECONDS = 3.0
MIN_INTERVAL_TO_SHARE = 1.0
"""A new page may reuse the latest frame of a feed whose `min_interval` is at least this."""


class Stream:
    """One open page. It holds the newest unsent event of each kind, so a slow phone costs no memory."""

    def __init__(self, tokens: Collection[StreamToken], session_key: str = "") -> None:
        self.tokens = tokens
        self.session_key = session_key
        self.session_hashes = {token.session_hash for token in tokens if token.session_hash}
        self.unsent: dict[str, bytes] = {}
        self.shown: dict[str, int] = {}
        self.ready = asyncio.Event()
        self.closed = False
        self.waiter: Waiter | None = None
        """Set if the page has fetched its next page ahead."""

    def offer(self, key: str, data: bytes) -> None:
        if not self.closed:
            self.unsent[key] = data
            self.ready.set()

    def show(self, key: str, rendered: EncodedFrame) -> None:
        """Queue the frame, unless the page already has the same content."""
        if self.shown.get(key) != rendered.digest:
            self.shown[key] = rendered.digest
            self.offer(key, rendered.event)

    def turn(self, turn: Turn) -> None:
        """Serve the next page from now on. The event that says so goes with the first frame."""
        self.tokens, self.waiter = turn.tokens, None
        self.session_hashes |= {token.session_hash for token in turn.tokens if token.session_hash}
        self.unsent, self.shown = {"next": turn.event}, {}

    def close(self) -> None:
        self.closed = True
        self.ready.set()

    def end(self) -> None:
        """Close, and tell the page that its tokens are no longer valid, so that it reloads."""
        self.unsent = {"end": event("end")}
        self.close()

    def check_session(self, current: dict[str, str]) -> None:
        if self.session_hashes != {current.get(self.session_key)}:
            self.end()

    async def take(self) -> bytes:
        await self.ready.wait()
        self.ready.clear()
        unsent, self.unsent = self.unsent, {}
        return b"".join(unsent.values())


Watcher = tuple[Stream, StreamToken]


class Channel:
    """One feed of one topic. Changes that come during a rendering share the next one."""

    def __init__(self, hub: "Hub", feed: Feed, topic_id: int) -> None:
        self.hub, self.feed, self.topic_id = hub, feed, topic_id
        self.watchers: set[Watcher] = set()
        self.outdated: set[Watcher] = set()
        self.latest: dict[Viewer, Frame] = {}
        self.task: asyncio.Task[None] | None = None

    def refresh(self, watchers: Iterable[Watcher]) -> None:
        self.outdated.update(watchers)
        if self.task is None or self.task.done():
            self.task = asyncio.create_task(self.catch_up())

    async def catch_up(self) -> None:
        while due := self.outdated & self.watchers:
            self.outdated = set()
            try:
                await self.deliver(due)
            except Exception:
                logger.exception("Could not render %s %s.", self.feed.name, self.topic_id)
                self.outdated |= due
                await asyncio.sleep(RETRY_SECONDS)
            await asyncio.sleep(self.feed.min_interval)

    async def deliver(self, due: set[Watcher]) -> None:
        signed_in = [(stream, token) for stream, token in due if token.session_hash]
        logins = [(token, stream.session_key, stream.shown.get(token.key)) for stream, token in signed_in]
        worker = self.hub.urgent_worker if self.feed.urgent else self.hub.normal_worker
        events, session_hashes = await worker.render(
            RenderJob(self.feed, self.topic_id, {token for _, token in due}, logins)
        )
        for stream, _token in signed_in:
            if stream.session_key in session_hashes:
                stream.check_session(session_hashes)
        for stream, token in due:
            if token in events:
                stream.show(token.key, events[token])
        if self.feed.min_interval >= MIN_INTERVAL_TO_SHARE and not self.feed.personal:
            self.latest = {token.viewer: rendered.frame for token, rendered in events.items()}


class Hub:
    def __init__(self) -> None:
        self.loop: asyncio.AbstractEventLoop | None = None
        self.streams: set[Stream] = set()
        self.topics: dict[str, dict[str, Channel]] = {}
        self.waiting: dict[str, set[Stream]] = {}
        """By topic, the streams that its change may turn to their next page."""
        self.turning: set[asyncio.Task[None]] = set()
        self.closing = False
        self.urgent_worker = RenderWorker("live-urgent")
        self.normal_worker = RenderWorker("live-normal", max_batch=64)

    def join(self, stream: Stream) -> None:
        """Subscribe before the first rendering, so that no change can be missed."""
        self.loop = asyncio.get_running_loop()
        self.subscribe(stream)
        self.refresh_parts((stream, token) for token in stream.tokens)

    def subscribe(self, stream: Stream) -> None:
        self.streams.add(stream)
        if stream.waiter:
            self.waiting.setdefault(stream.waiter.topic, set()).add(stream)
        for token in stream.tokens:
            channels = self.topics.setdefault(topic_of(token), {})
            if token.feed not in channels:
                channels[token.feed] = Channel(self, FEEDS[token.feed], token.topic_id)
            channels[token.feed].watchers.add((stream, token))

    def refresh_parts(self, parts: Iterable[Watcher]) -> None:
        for stream, token in parts:
            if stream in self.streams:
                self.topics[topic_of(token)][token.feed].refresh([(stream, token)])

    def leave(self, stream: Stream) -> None:
        self.streams.discard(stream)
        if stream.waiter:
            self.waiting[stream.waiter.topic].discard(stream)
            if not self.waiting[stream.waiter.topic]:
                del self.waiting[stream.waiter.topic]
        for token in stream.tokens:
            channels = self.topics[topic_of(token)]
            channels[token.feed].watchers.discard((stream, token))
            if not channels[token.feed].watchers:
                del channels[token.feed]
            if not channels:
                del self.topics[topic_of(token)]

    def notify(self, topics: Iterable[str]) -> None:
        watched = [topic for topic in topics if topic in self.topics]
        if watched and self.loop:
            with suppress(RuntimeError):  # The loop has closed: the site is stopping.
                self.loop.call_soon_threadsafe(self.refresh, watched)

    def latest(self, token: StreamToken) -> Frame | None:
        """The frame that other pages are showing, while the feed is changing often. Otherwise None."""
        channel = self.topics.get(topic_of(token), {}).get(token.feed)
        is_busy = channel is not None and channel.task is not None and not channel.task.done()
        return channel.latest.get(token.viewer) if channel and is_busy else None

    def refresh(self, topics: Iterable[str]) -> None:
        changed = list(topics)
        self.refresh_channels(topic for topic in changed if topic not in self.waiting)
        if awaited := [topic for topic in changed if topic in self.waiting]:
            task = asyncio.create_task(self.turn_pages(awaited))
            self.turning.add(task)
            task.add_done_callback(self.turning.discard)

    def refresh_channels(self, topics: Iterable[str], but_for: Collection[Stream] = ()) -> None:
        for topic in topics:
            for channel in self.topics.get(topic, {}).values():
                channel.refresh(watcher for watcher in channel.watchers if watcher[0] not in but_for)

    async def turn_pages(self, topics: list[str]) -> None:
        """Turn the streams whose next page is known now, and only then render for the pages that stay."""
        waiters = {one: one.waiter for topic in topics for one in self.waiting.get(topic, ()) if one.waiter}
        try:
            turns = await self.normal_worker.run(find_turns, set(waiters.values()))
        except Exception:
            logger.exception("Could not find the next pages. They will be loaded in the usual way.")
            turns = {}
        turned = {}
        for stream, waiter in waiters.items():
            if waiter in turns and stream.waiter and stream in self.streams and not stream.closed:
                self.leave(stream)
                stream.turn(turns[waiter])
                self.subscribe(stream)
                turned[stream] = stream.tokens
        self.refresh_channels(topics, but_for=turned)
        parts = [(stream, token) for stream, tokens in turned.items() for token in tokens]
        self.refresh_parts(part for part in parts if FEEDS[part[1].feed].urgent)
        # A clock is running at every table, so the other parts wait until those frames are out.
        await asyncio.sleep(0)
        await self.urgent_worker.catch_up()
        self.refresh_parts(part for part in parts if not FEEDS[part[1].feed].urgent)

    def refresh_all(self) -> None:
        self.refresh(self.topics)

    def close(self) -> None:
        """Open streams would hang a shutdown. Their pages reconnect when the site is back."""
        self.closing = True
        for stream in self.streams:
            stream.close()

    async def end_signed_out(self, streams: Iterable[Stream]) -> None:
        """End streams whose login has signed out, or has a new password or other roles."""
        if signed_in := [stream for stream in streams if stream.session_hashes]:
            session_hashes = await self.normal_worker.run(
                current_session_hashes, {stream.session_key for stream in signed_in}
            )
            for stream in signed_in:
                stream.check_session(session_hashes)

    async def end_if_members_only(self, streams: Iterable[Stream]) -> None:
        """End streams that were opened before the site became members-only. Their pages must sign in."""
        public = [stream for stream in streams if not all(token.members_only for token in stream.tokens)]
        members_only = await self.normal_worker.run(is_members_only) if public else False
        if members_only:
            for stream in public:
                stream.end()


def topic_of(token: StreamToken) -> str:
    return f"{FEEDS[token.feed].topic_kind}:{token.topic_id}"


hub = Hub()
