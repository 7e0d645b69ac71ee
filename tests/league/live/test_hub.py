"""What the hub draws, and how often."""

import asyncio
import json
import threading

import pytest

from league.live import hub as hub_module
from league.live.changes import changed
from league.live.feeds import FEEDS, Feed, Frame
from league.live.hub import Hub, Stream
from league.live.tokens import StreamToken


class Counter:
    """A feed that shows a number, and notes whom it was drawn for."""

    def __init__(self):
        self.value, self.drawings, self.failures = 0, [], 0
        self.may_finish = threading.Event()
        self.may_finish.set()

    def render(self, topic_id, viewers):
        value = self.value
        self.drawings.append(sorted(viewer.language for viewer in viewers))
        self.may_finish.wait(30)
        if self.failures:
            self.failures -= 1
            raise RuntimeError("a fault in a template")
        return {viewer: Frame(value, f"{viewer.language}\n{value}") for viewer in viewers}


@pytest.fixture
def counter(monkeypatch):
    counter = Counter()
    monkeypatch.setitem(FEEDS, "counter", Feed("counter", "count", counter.render))
    monkeypatch.setattr("league.live.rendering.club_time_zone", lambda: "UTC")
    return counter


def watch(hub, language="en", topic_id=1):
    stream = Stream([StreamToken("counter", topic_id, None, language)])
    hub.join(stream)
    return stream


async def settled(hub):
    await asyncio.sleep(0)
    await asyncio.gather(*(channel.task for topic in hub.topics.values() for channel in topic.values()))


async def versions(stream):
    lines = (await asyncio.wait_for(stream.take(), 30)).splitlines()
    return [json.loads(line[6:])["version"] for line in lines if line.startswith(b"data: ")]


def test_a_frame_is_drawn_and_encoded_once_for_all_who_share_a_language(counter):
    async def story():
        hub = Hub()
        first, second, _ = watch(hub), watch(hub), watch(hub, "ru")
        await settled(hub)
        assert counter.drawings == [["en", "ru"]]
        assert first.unsent["counter:1:"] is second.unsent["counter:1:"]

    asyncio.run(story())


def test_changes_during_a_drawing_are_drawn_together_and_a_slow_page_keeps_the_newest(counter):
    async def story():
        hub = Hub()
        counter.may_finish.clear()
        stream = watch(hub)
        while not counter.drawings:
            await asyncio.sleep(0.01)
        for value in range(1, 51):
            counter.value = value
            hub.notify(["count:1"])
            await asyncio.sleep(0)
        counter.may_finish.set()
        await settled(hub)
        assert len(counter.drawings) == 2
        assert await versions(stream) == [50]

    asyncio.run(story())


def test_nothing_is_drawn_or_kept_for_a_topic_that_nobody_watches(counter):
    async def story():
        hub = Hub()
        stream = watch(hub)
        await settled(hub)
        hub.notify(["count:2"])
        await settled(hub)
        hub.leave(stream)
        hub.notify(["count:1"])
        await settled(hub)
        assert (len(counter.drawings), hub.topics, hub.streams) == (1, {}, set())

    asyncio.run(story())


def test_a_drawing_that_failed_is_tried_again(counter, monkeypatch):
    monkeypatch.setattr(hub_module, "RETRY_SECONDS", 0)
    counter.failures, counter.value = 2, 7

    async def story():
        assert await versions(watch(Hub())) == [7]

    asyncio.run(story())


def test_a_change_is_announced_only_after_its_commit(db, monkeypatch, django_capture_on_commit_callbacks):
    announced = []
    monkeypatch.setattr(hub_module.hub, "notify", announced.extend)
    with django_capture_on_commit_callbacks(execute=True):
        changed("count:1", "count:2")
        assert announced == []
    assert announced == ["count:1", "count:2"]


def test_a_frame_that_has_not_changed_is_not_sent_again(counter):
    async def story():
        hub = Hub()
        stream = watch(hub)
        assert await versions(stream) == [0]
        hub.refresh(["count:1"])
        await settled(hub)
        assert (len(counter.drawings), stream.unsent) == (2, {})

    asyncio.run(story())


def test_a_new_page_starts_from_the_frame_of_a_busy_feed_only(counter, monkeypatch):
    monkeypatch.setitem(FEEDS, "counter", Feed("counter", "count", counter.render, min_interval=60))
    english, russian = (StreamToken("counter", 1, None, language) for language in ("en", "ru"))

    async def story():
        hub = Hub()
        await versions(watch(hub))
        assert (hub.latest(english), hub.latest(russian)) == (Frame(0, "en\n0"), None)
        hub.topics["count:1"]["counter"].task.cancel()
        await asyncio.sleep(0)
        assert hub.latest(english) is None

    asyncio.run(story())


def test_topics_that_wait_are_drawn_in_one_batch_and_a_broken_one_spoils_no_other(monkeypatch):
    batches = []

    def render_many(viewers):
        batches.append(sorted(viewers))
        if 2 in viewers:
            raise RuntimeError("a fault in one table")
        return {pk: dict.fromkeys(viewers[pk], Frame(pk, "")) for pk in viewers}

    feed = Feed("counter", "count", None, urgent=True, shows_local_time=False, render_many=render_many)
    monkeypatch.setitem(FEEDS, "counter", feed)

    async def story():
        hub = Hub()
        first, broken, third = (watch(hub, topic_id=pk) for pk in (1, 2, 3))
        await asyncio.sleep(0)
        await hub.urgent_worker.catch_up()
        assert batches == [[1, 2, 3], [1], [2], [3]]
        assert (await versions(first), broken.unsent, await versions(third)) == ([1], {}, [3])

    asyncio.run(story())
