"""What Windows and macOS need of the listener. tests/deploy/test_windows.py tries it under Wine."""

import asyncio
import errno
import socket

import pytest

from league.refusals import Refused
from league.site import server
from league.site.windows_loop import EventLoop


class Greeting(asyncio.Protocol):
    def connection_made(self, transport):
        transport.write(b"hello")
        transport.close()


@pytest.mark.parametrize("code", [errno.ECONNRESET, errno.ENOTCONN, errno.ENOBUFS])
def test_the_listener_survives_failed_accepts_and_frees_its_port_when_closed(code, caplog):
    failures = [OSError(code, "Sample failure")] * 2

    class Failing(socket.socket):
        def accept(self):
            if failures:
                raise failures.pop()
            return super().accept()

    async def visit():
        listener = Failing(fileno=server.listen("127.0.0.1", 0).detach())
        address = listener.getsockname()
        async with await asyncio.get_running_loop().create_server(Greeting, sock=listener):
            reader, writer = await asyncio.open_connection(*address)
            assert await asyncio.wait_for(reader.read(), 60) == b"hello"
            writer.close()
        server.listen(*address).close()

    with asyncio.Runner(loop_factory=EventLoop) as runner:
        runner.run(visit())
    assert failures == []
    assert caplog.text.count("Sample failure") == (code == errno.ENOBUFS)


@pytest.mark.parametrize(("first", "second"), [("127.0.0.1", "0.0.0.0"), ("0.0.0.0", "127.0.0.1")])
def test_two_sites_cannot_share_a_port_where_the_system_would_let_them(first, second, monkeypatch):
    class Lenient(socket.socket):
        """As on Windows and macOS, only the very same address is refused."""

        def bind(self, address):
            if address == (first, 8000):
                raise OSError(errno.EADDRINUSE, "In use")

        def listen(self, backlog):
            pass

    monkeypatch.setattr(server.sys, "platform", "darwin")
    monkeypatch.setattr(server.socket, "socket", Lenient)
    server.listen(second, 8001).close()
    with pytest.raises(Refused, match="Port 8000 is in use"):
        server.listen(second, 8000)
