"""What the club does while things fail: nights on phones, nights with real cards, and open tables.

The three go on side by side, each with members of its own, and each with its slips and their undoing.
"""

import asyncio
from collections.abc import Awaitable, Callable
from datetime import UTC, datetime, timedelta
from itertools import count, cycle
from random import Random
from typing import Any, NamedTuple

from bench.faults.desk import Desk
from bench.phone import Phone

BUY_IN, STARTING_CHIPS, TABLE_CHIPS, STAKE = 100, 500, 600, 5
LOOK_SECONDS, STAFF_SECONDS, OPEN_TABLE_SECONDS = 1, 0.7, 8
MAX_OPEN_TABLES = 15
"""In a whole run. A member may open six and buy chips thirty times in an hour."""
PACE = {"reserve_seconds": 0, "gap_seconds": 0.3, "break_seconds": 1}


class Member(NamedTuple):
    id: int
    token: str
    link: str


class Programme(NamedTuple):
    """One game in one format, with the settings that make its night short."""

    game: str
    format: str
    eliminates: bool
    settings: dict[str, Any]


class ClubLife:
    def __init__(self, desk: Desk, programmes: list[Programme], seed: str, first: int, turn: int) -> None:
        self.desk, self.books, self.rng = desk, desk.books, Random(seed)
        self.programmes = programmes[first % len(programmes) :] + programmes[: first % len(programmes)]
        self.pace = PACE | {"turn_seconds": turn}
        self.tables_opened, self.progress = 0, 0.0
        """The share of the faults that has been dealt."""
        self.numbers, self.closing = count(1), asyncio.Event()

    def everything(self) -> set[str]:
        """What a run that is long enough has played."""
        nights = {_label(one, real_cards) for one in self.programmes for real_cards in (False, True)}
        return nights | {f"{one.game} open table" for one in self.programmes}

    async def nights_on_phones(self, members: list[Member]) -> None:
        await self._until_closing(lambda programme: self._night(programme, members, real_cards=False))

    async def nights_with_real_cards(self, members: list[Member]) -> None:
        await self._until_closing(lambda programme: self._night(programme, members, real_cards=True))

    async def open_tables(self, members: list[Member], phones: list[Phone]) -> None:
        await self._until_closing(lambda programme: self._open_table(programme.game, members, phones))

    async def _until_closing(self, play: Callable[[Programme], Awaitable[None]]) -> None:
        for programme in cycle(self.programmes):
            await play(programme)
            if self.closing.is_set():
                return

    async def _night(self, programme: Programme, members: list[Member], *, real_cards: bool) -> None:
        desk, name = self.desk, f"Sample night {next(self.numbers):05}"
        settings = self.pace | programme.settings | {"game": programme.game, "format": programme.format}
        settings |= {"table_size": 3, "starting_chips": STARTING_CHIPS, "buy_in": BUY_IN, "shares": "70,30"}
        # Later than any step of the clock, so that only the organiser starts it.
        starts_at = (datetime.now(UTC) + timedelta(days=2)).isoformat()
        night = await desk.post(
            "tournaments/", name=name, starts_at=starts_at, real_cards=real_cards, **settings
        )
        path, entries = f"tournaments/{night['id']}/", {}
        for member in members:
            entries[member.id] = (await desk.post("entries/", tournament=night["id"], player=member.id))["id"]
            self.books.balances[member.id] -= BUY_IN
        await desk.post(f"entries/{entries[self.rng.choice(members).id]}/withdraw/")
        await self._undo_latest(path)
        await desk.post(path + "start/")
        if not real_cards:
            while (await desk.get(path))["status"] != "finished":
                await asyncio.sleep(LOOK_SECONDS)
        else:
            await desk.post(path + "take-back-start/", reason="A slip")
            await desk.post(path + "start/")
            await (self._eliminate if programme.eliminates else self._score)(path, entries)
        self.books.expect(f"{name}'s status", (await desk.get(path))["status"], "finished")
        await self._pay(path, name, pool=BUY_IN * len(members))
        self.books.nights.append(name)
        self.books.played[_label(programme, real_cards)] += 1

    async def _undo_latest(self, path: str) -> None:
        await self.desk.post(f"acts/{(await self.desk.list(path + 'acts/'))[0]['id']}/undo/")

    async def _score(self, path: str, entries: dict[int, int]) -> None:
        """Type each table's chips. Each round is confirmed, taken back, and confirmed again."""
        desk, typed = self.desk, dict.fromkeys(entries.values(), 0)
        while (night := await desk.get(path))["status"] != "finished":
            number = night["round_number"]
            round = (await desk.list(path + "rounds/"))[number - 1]
            if round["ended_at"]:
                await desk.post(path + "start/")
                continue
            for table in round["tables"]:
                seated = [entries[seat["player"]["id"]] for seat in table["seats"]]
                won = [self.rng.randrange(100) for _other in seated[1:]]
                stacks = []
                for entry, chips in zip(seated, [-sum(won), *won], strict=True):
                    stacks.append({"entry": entry, "chips": STARTING_CHIPS + chips})
                    typed[entry] += chips
                await self._pause()
                await desk.post(f"tables/{table['id']}/result/", stacks=stacks)
            await desk.post(f"{path}rounds/{number}/confirm/")
            await self._pause()
            await self._undo_latest(path)
            await self._pause()
            await desk.post(f"{path}rounds/{number}/confirm/")
        standings = await desk.list(path + "standings/")
        kept = {row["entry"]: sum(round["chips"] for round in row["rounds"]) for row in standings}
        self.books.expect(f"The chips typed for {path}", kept, typed)

    async def _eliminate(self, path: str, entries: dict[int, int]) -> None:
        """The winner is put out by mistake before each of the others."""
        order = self.rng.sample(list(entries.values()), len(entries))
        for entry in reversed(order[1:]):
            await self._pause()
            slip = await self.desk.post(f"entries/{order[0]}/eliminate/")
            await self._pause()
            await self.desk.post(f"acts/{slip['act']}/undo/")
            await self.desk.post(f"entries/{entry}/eliminate/")
        places = [row["entry"] for row in await self.desk.list(path + "standings/")]
        self.books.expect(f"The places of {path}", places, order)

    async def _pay(self, path: str, name: str, pool: int) -> None:
        paid = (await self.desk.post(path + "payouts/"))["paid"]
        self.books.expect(f"The prizes that {name} paid", paid, pool)
        for row in (await self.desk.get(path + "payouts/"))["payouts"]:
            self.books.balances[row["player"]["id"]] += row["prize"]
            if row["prize"]:
                self.books.winners.append((row["player"]["id"], name))

    async def _open_table(self, game: str, members: list[Member], phones: list[Phone]) -> None:
        desk, turn = self.desk, self.tables_opened % len(members)
        host, *guests = members[turn:] + members[:turn]
        self.tables_opened += 1
        table = await desk.post("open-tables/", host.token, game=game, stake=STAKE, chips=TABLE_CHIPS)
        path, bought = f"open-tables/{table['id']}/", dict.fromkeys((one.id for one in members), TABLE_CHIPS)
        for guest in guests:
            await desk.post(path + "sit-down/", guest.token, chips=TABLE_CHIPS)
        await desk.post(path + "buy-chips/", host.token, chips=STAKE)
        bought[host.id] += STAKE
        for phone in phones:
            phone.open(f"/tables/{table['table']}/")
        await asyncio.sleep(OPEN_TABLE_SECONDS / 2)
        while self.progress < self.tables_opened / MAX_OPEN_TABLES and not self.closing.is_set():
            await asyncio.sleep(LOOK_SECONDS)
        await desk.post(path + "stand-up/", guests[-1].token)
        await asyncio.sleep(OPEN_TABLE_SECONDS / 2)
        await desk.post(path + "close/")
        while not (await desk.get(path))["closed"]:
            await asyncio.sleep(LOOK_SECONDS)
        redeemed = {row["player"]["id"]: row["redeemed"] for row in await desk.list(path + "players/")}
        self.books.expect(f"The chips redeemed at {path}", sum(redeemed.values()), sum(bought.values()))
        for member, chips in bought.items():
            self.books.balances[member] += redeemed.get(member, 0) - chips
        self.books.played[f"{game} open table"] += 1

    async def _pause(self) -> None:
        if not self.closing.is_set():
            await asyncio.sleep(STAFF_SECONDS)


def _label(programme: Programme, real_cards: bool) -> str:
    return f"{programme.game} {programme.format}" + (" with real cards" if real_cards else "")
