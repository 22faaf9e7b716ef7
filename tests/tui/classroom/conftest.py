"""A class to test on: a bare room, a server in this process, or the real command."""

import asyncio
import csv
import os
import re
import shlex
import shutil
import subprocess
import time
from contextlib import AsyncExitStack, ExitStack, closing
from dataclasses import replace

import asyncssh
import pyte
import pytest

from bandit_tui.classroom.activities.rounds.round import Entry
from bandit_tui.classroom.activities.table import Classroom
from bandit_tui.classroom.admission import Admission
from bandit_tui.classroom.hosting import ServeOptions, open_class
from bandit_tui.classroom.limits import Limits
from bandit_tui.classroom.room.store import ClassStore, class_folder
from terminal import BANDIT_TUI, Terminal

CODE = "JOIN42"
DOWN = "\x1b[B"
BRISK = Limits(wrong_code_seconds=0, keys_a_second=500)


class Seat:
    """Stands in for a connection."""

    reason = None

    def dismiss(self, reason):
        self.reason = reason


class Class:
    """A room, with short ways to fill it."""

    def __init__(self, stack):
        self._stack, self._open = stack, stack.enter_context(ExitStack())
        self.reopen()

    def close(self):
        self._open.close()

    def reopen(self):
        self.close()
        self.room = Classroom(
            self._open.enter_context(closing(ClassStore(class_folder("default")))), CODE
        )
        return self.room

    def join(self, name, code=CODE):
        student = Admission(self.room.roster, BRISK).admit(name, code)
        self._stack.enter_context(self.room.roster.visit(student, Seat()))
        return student

    def play(self, name, choices, order=(0, 1, 2)):
        """A new student tosses these positions, from 1, with the coins in a known order."""
        student, round = self.join(name), self.room.rounds.latest
        round.entries[student] = Entry(round.deal_for(order, seed=student.id), order)
        for choice in choices:
            round.toss(student, int(choice) - 1)
        return student


@pytest.fixture
def lesson():
    with ExitStack() as stack:
        yield Class(stack)


class Client(asyncssh.SSHClientSession):
    """A terminal at the far end of a connection."""

    def __init__(self, size):
        self.screen = pyte.Screen(*size)
        self._stream = pyte.ByteStream(self.screen)
        self.received, self.closed = b"", asyncio.Event()

    def connection_made(self, chan):
        self.channel = chan

    def data_received(self, data, datatype):
        self.received += data
        self._stream.feed(data)

    def connection_lost(self, exc):
        self.closed.set()

    @property
    def text(self):
        return "\n".join(self.screen.display)

    @property
    def personal_code(self):
        return re.findall(r"personal code\D*?([A-Z0-9]{6})", self.text)[0]

    def send(self, keys):
        self.channel.write(keys.encode() if isinstance(keys, str) else keys)

    async def see(self, text):
        await until(lambda: text in self.text, lambda: f"{text!r} never appeared on:\n{self.text}")

    async def press(self, keys, text):
        self.send(keys)
        await self.see(text)

    async def farewell(self):
        """What is left on the terminal once the server has closed the channel."""
        await asyncio.wait_for(self.closed.wait(), 60)
        return self.received.rpartition(b"\x1b[?1049l\x1b[?25h")[2].decode()


async def until(holds, why=lambda: "it never came to hold"):
    deadline = time.monotonic() + 30
    while not holds():
        assert time.monotonic() < deadline, why()
        await asyncio.sleep(0.02)


class Served:
    """A server in this process, on loopback."""

    until = staticmethod(until)

    def __init__(self, stack, folder):
        self._stack, self._keys = stack, folder / "teacher.pub"
        self.teacher_key = asyncssh.generate_private_key("ssh-ed25519")
        self.teacher_key.write_public_key(self._keys)
        self.banners, self._connections = [], []

    async def start(self, web=None, **limits):
        plan = ServeOptions(
            "default", "127.0.0.1", 0, None, CODE, self._keys, replace(BRISK, **limits), web
        )
        opened = self._stack.enter_context(open_class(plan))
        self.server, self.room = opened.server, opened.server.room
        self.logins, self.web = opened.ssh.logins, opened.web
        await self._stack.enter_async_context(opened.running())
        self._stack.callback(lambda: [each.abort() for each in self._connections])
        return self

    async def connect(self, name, code=CODE, keys=None):
        banners = self.banners

        class Reader(asyncssh.SSHClient):
            def auth_banner_received(self, msg, lang):
                banners.append(msg)

        connection = await asyncssh.connect(
            *("127.0.0.1", self.server.address.port),
            **{"username": name, "password": code, "client_keys": keys, "client_factory": Reader},
            **dict.fromkeys(["known_hosts", "agent_path", "config", "gss_host"]),
            x509_trusted_certs=None,
        )
        self._connections.append(connection)
        return connection

    async def open(self, connection, size=(80, 24), term_type="xterm-256color", **options):
        _, client = await connection.create_session(
            lambda: Client((min(size[0], 300), min(size[1], 100))),
            **{"term_type": term_type, "term_size": size, "encoding": None, **options},
        )
        return client

    async def join(self, name, code=CODE, see="? help", **options):
        client = await self.open(await self.connect(name, code), **options)
        await client.see(see)
        return client

    async def teach(self):
        client = await self.open(await self.connect("teacher", None, [self.teacher_key]))
        await client.see("? help")
        return client

    def app_of(self, name):
        return next(
            seat.app for student, seat in self.room.roster.present.items() if student.name == name
        )


@pytest.fixture
async def unstarted(tmp_path):
    async with AsyncExitStack() as stack:
        yield Served(stack, tmp_path)


@pytest.fixture
async def served(unstarted):
    return await unstarted.start()


class Hall:
    """`bandit-tui serve` and OpenSSH's own client, each as a process."""

    def __init__(self, stack, folder):
        self._stack, self.folder = stack, folder
        self.key, self.log = folder / "id_teacher", folder / "log"
        subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", self.key], check=True)

    def serve(self, *flags, **environ):
        flags = ["--headless", "--port", "0", "--teacher-keys", f"{self.key}.pub", *flags]
        self.process = self._stack.enter_context(
            subprocess.Popen(
                [BANDIT_TUI, "serve", *flags],
                stdout=subprocess.PIPE,
                stderr=self._stack.enter_context(self.log.open("a")),
                env=os.environ | environ,
                text=True,
            )
        )
        self._stack.callback(self.process.kill)
        self.announced = os.read(self.process.stdout.fileno(), 4096).decode()
        self.read_notice(self.announced)

    def read_notice(self, text):
        self.port = re.findall(r"ssh -p (\d+)", text)[0]
        self.code = re.findall(r"(?:Join code:|password) (\w+)", text)[0]

    def ssh(self, name, *flags, **environ):
        options = f"""-F /dev/null -p {self.port} -o StrictHostKeyChecking=accept-new
            -o UserKnownHostsFile={self.folder}/known -o GlobalKnownHostsFile=/dev/null
            -o IdentityAgent=none -o IdentitiesOnly=yes -i {self.key}"""
        command = ["ssh", *shlex.split(options), *flags, "-l", name, "127.0.0.1"]
        return self.terminal(*command, SSH_ASKPASS_REQUIRE="never", **environ)

    def terminal(self, *command, **environ):
        return self._stack.enter_context(Terminal(*command, **environ))

    def student(self, name, code, see="? help", **environ):
        terminal = self.ssh(name, **environ)
        terminal.see("password:")
        terminal.send(f"{code}\r")
        terminal.see(see)
        return terminal

    def teacher(self):
        terminal = self.ssh("teacher")
        terminal.see("? help")
        return terminal

    def start_round(self, teacher, tosses, means):
        teacher.send("n")
        teacher.see("Scenario")
        for row, label, text in ((DOWN, "Tosses", tosses), (DOWN, "Means", means)):
            teacher.send(row)
            teacher.see(f"▶ {label}")
            teacher.send(text)
        teacher.see("•" * len(means))
        teacher.send("\r")
        teacher.see("finished")

    def exported(self, table):
        done = subprocess.run(
            [BANDIT_TUI, "export", table], capture_output=True, text=True, check=True
        )
        return list(csv.DictReader(done.stdout.splitlines()))


@pytest.fixture
def hall(tmp_path):
    if not shutil.which("ssh"):
        pytest.skip("needs OpenSSH's client: sudo apt install openssh-client")
    with ExitStack() as stack:
        yield Hall(stack, tmp_path)
