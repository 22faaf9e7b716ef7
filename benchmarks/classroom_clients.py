"""A real server on loopback, and SSH clients that only look for a few bytes in what it sends."""

import asyncio
import os
import random
import re
import subprocess
import sys
import tempfile
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from time import perf_counter

import asyncssh

BANDIT_TUI = str(Path(sys.executable).with_name("bandit-tui"))
JOIN_CODE = "BENCH1"
SIZE = (100, 30)
PATIENCE = 60


class Client(asyncssh.SSHClientSession[bytes]):
    def __init__(self) -> None:
        self.received = b""  # since the last key
        self._awaited: tuple[bytes, asyncio.Future[float]] | None = None

    def connection_made(self, chan: asyncssh.SSHClientChannel[bytes]) -> None:
        self.channel = chan

    def data_received(self, data: bytes, datatype: asyncssh.DataType) -> None:
        self.received = self.received[-100_000:] + data
        if self._awaited and self._awaited[0] in self.received and not self._awaited[1].done():
            self._awaited[1].set_result(perf_counter())

    async def see(self, text: str) -> float:
        """The time at which the text came."""
        if text.encode() in self.received:
            return perf_counter()
        self._awaited = text.encode(), asyncio.get_running_loop().create_future()
        try:
            return await asyncio.wait_for(self._awaited[1], PATIENCE)
        except TimeoutError:
            raise TimeoutError(f"{text!r} never came. Last: {self.received[-600:]!r}") from None
        finally:
            self._awaited = None

    async def press(self, keys: str, until: str) -> float:
        """Seconds from the keys to the frame that shows `until`."""
        self.received, began = b"", perf_counter()
        self.channel.write(keys.encode())
        return await self.see(until) - began

    async def leave(self) -> None:
        connection = self.channel.get_connection()
        connection.close()
        await connection.wait_closed()


@dataclass
class Host:
    pid: int
    port: int
    options: asyncssh.SSHClientConnectionOptions
    teacher_key: asyncssh.SSHKey

    async def _connect(self, name: str, until: str, **secret: object) -> Client:
        connection = await asyncssh.connect(
            "127.0.0.1", self.port, options=self.options, username=name, config=None, **secret
        )
        _, client = await connection.create_session(
            Client, term_type="xterm-256color", term_size=SIZE, encoding=None
        )
        await client.see(until)
        return client

    async def student(self, name: str) -> Client:
        client = await self._connect("join", "your name?", password=JOIN_CODE)
        await client.press(f"{name}\r", until="personal code")
        return client

    async def students(self, count: int, prefix: str = "student") -> list[Client]:
        return await asyncio.gather(*(self.student(f"{prefix}{n}") for n in range(count)))

    async def teacher(self) -> Client:
        return await self._connect("teacher", " here", client_keys=[self.teacher_key])


@asynccontextmanager
async def serving(command: Sequence[str] = (BANDIT_TUI,)) -> AsyncIterator[Host]:
    with tempfile.TemporaryDirectory() as home:
        key = asyncssh.generate_private_key("ssh-ed25519")
        key.write_public_key(keys := f"{home}/teacher.pub")
        flags = ["--headless", "--port", "0", "--join-code", JOIN_CODE, "--teacher-keys", keys]
        with subprocess.Popen(
            [*command, "serve", *flags],
            env=os.environ | {"BANDIT_TUI_HOME": home},
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
        ) as server:
            try:
                port = int(re.findall(r"-p (\d+)", server.stdout.readline())[0])
                options = asyncssh.SSHClientConnectionOptions(
                    known_hosts=None,
                    client_keys=None,
                    agent_path=None,
                    config=None,
                    gss_host=None,
                    x509_trusted_certs=None,
                )
                yield Host(server.pid, port, options, key)
            finally:
                server.terminate()
                await asyncio.to_thread(server.wait)


async def each_second(
    clients: Sequence[Client], seconds: int, step: Callable[[Client, int], Awaitable[float]]
) -> list[float]:
    """Every client takes `step(client, n)` once in each second, at a moment drawn at random."""
    chance, began = random.Random(0), perf_counter()

    async def run(client: Client, moments: Sequence[float]) -> list[float]:
        waits = []
        for n, moment in enumerate(moments):
            await asyncio.sleep(began + n + moment - perf_counter())
            waits.append(await step(client, n))
        return waits

    runs = [run(client, [chance.random() for _ in range(seconds)]) for client in clients]
    return [wait for waits in await asyncio.gather(*runs) for wait in waits]


def megabytes(pid: int, kind: str = "Rss") -> float:
    text = Path(f"/proc/{pid}/smaps_rollup").read_text()
    return int(re.findall(rf"^{kind}:\s+(\d+)", text, re.MULTILINE)[0]) / 1024


def cpu_seconds(pid: int) -> float:
    user, system = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def percentile(waits: Sequence[float], share: float) -> float:
    """In milliseconds."""
    return 1000 * sorted(waits)[min(int(share * len(waits)), len(waits) - 1)]


def spread(waits: Sequence[float]) -> str:
    median, p95, most = (percentile(waits, share) for share in (0.5, 0.95, 1))
    return f"median {median:.0f} ms, p95 {p95:.0f} ms, most {most:.0f} ms, of {len(waits):,} keys"
