"""The staff and the members at the API, and the books that they keep of what they were answered."""

import asyncio
from collections import Counter
from dataclasses import dataclass, field
from typing import Any
from uuid import uuid4

import httpx

from bench.phone import TLS

RETRY_SECONDS, PATIENCE_SECONDS = 0.4, 30


@dataclass
class Books:
    """What must be true at the end, worked out from the answers alone."""

    balances: Counter[int] = field(default_factory=Counter)
    """By member."""
    nights: list[str] = field(default_factory=list)
    """The names of those that were played to the end."""
    winners: list[tuple[int, str]] = field(default_factory=list)
    """Each member who was paid a prize, with the night's name."""
    played: Counter[str] = field(default_factory=Counter)
    acts: int = 0
    retried: int = 0
    mismatches: list[str] = field(default_factory=list)

    def expect(self, what: str, found: object, expected: object) -> None:
        if found != expected:
            self.mismatches.append(f"{what}: expected {expected}, and found {found}.")


class WasRefused(Exception):
    """The run asks only for what is allowed, so a refusal means that an earlier act was lost or doubled."""


class Desk:
    def __init__(self, url: str, token: str, books: Books, failures: Counter[str]) -> None:
        self.token, self.books, self.failures = token, books, failures
        self.http = httpx.AsyncClient(
            base_url=f"{url}/api/v1/", timeout=PATIENCE_SECONDS, trust_env=False, verify=TLS
        )

    async def get(self, path: str, **query: object) -> Any:
        return await self._ask("GET", path, self.token, {}, params=query)

    async def list(self, path: str, **query: object) -> Any:
        return (await self.get(path, limit=200, **query))["results"]

    async def post(self, path: str, token: str = "", **body: object) -> Any:
        """As the organiser, unless a member's token is given."""
        answer = await self._ask(
            "POST", path, token or self.token, {"Idempotency-Key": uuid4().hex}, json=body
        )
        self.books.acts += 1
        return answer

    async def _ask(self, method: str, path: str, token: str, headers: dict[str, str], **sent: Any) -> Any:
        """The same request, and so the same key, until it is answered."""
        headers, is_retry = headers | {"Authorization": f"Bearer {token}"}, False
        while True:
            try:
                response = await self.http.request(method, path, headers=headers, **sent)
            except httpx.HTTPError:
                self.failures["no connection"] += 1
            else:
                if response.is_success:
                    self.books.retried += is_retry and method == "POST"
                    return response.json() if response.content else None
                if response.status_code < 500 and response.status_code != 429:
                    raise WasRefused(f"{method} {path} was refused: {response.text}")
                self.failures[str(response.status_code)] += 1
            is_retry = True
            await asyncio.sleep(RETRY_SECONDS)
