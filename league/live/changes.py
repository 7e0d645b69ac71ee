"""Telling open pages that a topic changed: in this process, or through Redis in every process."""

import asyncio
import atexit
import json
import logging
import os
import threading
import time
from collections.abc import Iterable
from functools import cache

import redis
import redis.asyncio
from django.conf import settings
from django.db import transaction

from league.live.hub import Hub, hub

logger = logging.getLogger(__name__)
RETRY_SECONDS = 1.0
TIMEOUT_SECONDS = 2.0
PING_AFTER_SECONDS = 5.0


def channel(client: redis.Redis | redis.asyncio.Redis) -> str:
    """The name includes the database number, which pub/sub ignores, so that clubs can share one Redis."""
    return f"trikon.live.{client.connection_pool.connection_kwargs.get('db') or 0}"


class Publisher:
    """Publishes from its own thread, so that a move never waits for Redis. It retries what fails."""

    def __init__(self, url: str) -> None:
        self.client = redis.Redis.from_url(
            url, socket_timeout=TIMEOUT_SECONDS, socket_connect_timeout=TIMEOUT_SECONDS
        )
        self.waiting: set[str] = set()
        self.sending = False
        self.state = threading.Condition()
        threading.Thread(target=self.run, name="live-publisher", daemon=True).start()
        atexit.register(self.flush)

    def publish(self, topics: Iterable[str]) -> None:
        with self.state:
            self.waiting.update(topics)
            self.state.notify_all()

    def flush(self) -> None:
        """Wait briefly for unsent topics, so that a command does not exit before they are published."""
        with self.state:
            self.state.wait_for(lambda: not (self.waiting or self.sending), TIMEOUT_SECONDS)

    def run(self) -> None:
        while True:
            with self.state:
                self.sending = False
                self.state.notify_all()
                self.state.wait_for(lambda: self.waiting)
                topics, self.waiting, self.sending = self.waiting, set(), True
            try:
                self.client.publish(channel(self.client), json.dumps(sorted(topics)))
            except redis.RedisError:
                self.publish(topics)
                time.sleep(RETRY_SECONDS)


def publisher(url: str) -> Publisher:
    # A forked worker has none of its parent's threads.
    return _publisher(url, os.getpid())


@cache
def _publisher(url: str, pid: int) -> Publisher:
    return Publisher(url)


async def listen(hub: Hub, url: str) -> None:
    """Pass topics from Redis to the hub until cancelled. Without Redis, refresh every page each second."""
    reported = False
    while True:
        client = redis.asyncio.Redis.from_url(url, socket_connect_timeout=TIMEOUT_SECONDS)
        try:
            async with client, client.pubsub() as subscription:
                await asyncio.wait_for(subscription.subscribe(channel(client)), TIMEOUT_SECONDS)
                while True:
                    message = await next_message(subscription)
                    reported = False
                    if message["type"] == "subscribe":
                        # Anything may have changed while nobody was listening.
                        hub.refresh_all()
                    elif message["type"] == "message":
                        hub.refresh(json.loads(message["data"]))
        except (redis.RedisError, OSError, ValueError) as error:
            if not reported:
                logger.warning("Cannot reach Redis (%s); trying again every second.", error)
            reported = True
        hub.refresh_all()
        await asyncio.sleep(RETRY_SECONDS)


async def next_message(subscription: redis.asyncio.client.PubSub) -> dict:
    """Ping an idle connection, to tell it from a broken one."""
    message: dict | None = await subscription.get_message(timeout=PING_AFTER_SECONDS)
    if message is None:
        await subscription.ping()
        message = await subscription.get_message(timeout=TIMEOUT_SECONDS)
    if message is None:
        raise redis.TimeoutError("no answer")
    return message


def changed(*topics: str) -> None:
    """Announce the topics after the commit, with no lock held."""
    transaction.on_commit(lambda: announce(*topics), robust=True)


def announce(*topics: str) -> None:
    """Returns at once: other threads render the pages and talk to Redis."""
    if settings.REDIS_URL:
        publisher(settings.REDIS_URL).publish(topics)
    else:
        hub.notify(topics)
