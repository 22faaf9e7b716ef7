"""The server's process, from opening the class to sending everyone home."""

import asyncio
import gc
import logging
import sys
from collections.abc import AsyncIterator, Iterator
from contextlib import (
    AsyncExitStack,
    ExitStack,
    asynccontextmanager,
    closing,
    contextmanager,
)
from dataclasses import dataclass, field, replace
from importlib import import_module
from ipaddress import ip_address
from pathlib import Path
from pkgutil import walk_packages
from typing import TYPE_CHECKING

from filelock import FileLock, Timeout
from textual.driver import Driver

from bandit_engine.core import BanditError, check_text
from bandit_tui import features
from bandit_tui.classroom import activities
from bandit_tui.classroom.activities.table import Classroom
from bandit_tui.classroom.address import (
    Address,
    WebAddress,
    is_hidden_by_wsl,
    listen,
    reachable_host,
)
from bandit_tui.classroom.limits import Limits
from bandit_tui.classroom.log import logging_to, outlet_to
from bandit_tui.classroom.platforms import allow_open_files, new_event_loop
from bandit_tui.classroom.room.class_list import ClassList, read_class_list
from bandit_tui.classroom.room.codes import TEACHER
from bandit_tui.classroom.room.old_histories import take_in_histories
from bandit_tui.classroom.room.store import ClassStore, class_folder
from bandit_tui.classroom.server import Server
from bandit_tui.classroom.ssh import credentials
from bandit_tui.classroom.ssh.door import SshDoor
from bandit_tui.classroom.web.tls import tls_context
from bandit_tui.features.lessons import catalogue
from bandit_tui.terminal.driver import TerminalDriver
from bandit_tui.terminal.host import run_in_terminal
from bandit_tui.terminal.options import TerminalOptions
from bandit_tui.terminal.signals import call_when_asked_to_stop

if TYPE_CHECKING:  # aiohttp is loaded only for --web
    from bandit_tui.classroom.web.door import WebDoor

FILES_A_STUDENT = 2  # a socket, and one to spare
CONSOLE_LIVES = 10
LOG = "server.log"


@dataclass(frozen=True)
class WebOptions:
    port: int
    url: str | None = None  # where students reach it, if that is through a proxy
    certificate: Path | None = None
    key: Path | None = None


@dataclass(frozen=True)
class ServeOptions:
    name: str
    host: str
    port: int
    shown_host: str | None = None
    join_code: str | None = None
    teacher_keys: Path | None = None
    limits: Limits = field(default_factory=Limits)
    web: WebOptions | None = None
    roster: Path | None = None
    force: bool = False  # take a class list that looks like a mistake


@dataclass(frozen=True)
class OpenClass:
    """A class that is open on disk and has its ports."""

    server: Server
    ssh: SshDoor
    web: "WebDoor | None"

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        async with AsyncExitStack() as stack:
            stack.callback(asyncio.create_task(self.server.watch_saving()).cancel)
            await stack.enter_async_context(self.ssh.open())
            if self.web:
                await stack.enter_async_context(self.web.open())
            yield


@contextmanager
def open_class(plan: ServeOptions) -> Iterator[OpenClass]:
    folder, web = class_folder(plan.name), plan.web
    if plan.join_code is not None:
        check_text("The join code", plan.join_code, 32)
    if plan.shown_host is not None:
        check_text("The address", plan.shown_host, 253)
    teacher_keys = credentials.teacher_keys(plan.teacher_keys) if plan.teacher_keys else None
    class_list = read_class_list(plan.roster, plan.limits.names) if plan.roster else None
    with ExitStack() as stack:
        sock = stack.enter_context(listen(plan.host, plan.port, plan.limits.logins))
        bound, port = sock.getsockname()[:2]
        shown = plan.shown_host or reachable_host(bound)
        web_address = web_door = None
        if web:
            tls = tls_context(web.certificate, web.key) if web.certificate else None
            web_sock = listen(plan.host, web.port, plan.limits.logins, "--web-port")
            web_port = stack.enter_context(web_sock).getsockname()[1]
            host = f"[{shown}]" if ":" in shown else shown
            scheme = "https" if tls else "http"
            web_address = WebAddress.parse(web.url or f"{scheme}://{host}:{web_port}")
        stack.enter_context(_reserved(folder))
        key = credentials.host_key(folder.parent / "host.key")
        store = stack.enter_context(closing(ClassStore(folder)))
        take_in_histories(store)
        room = Classroom(store, plan.join_code)
        if class_list:
            _take_list(room, class_list, plan.force)
        direct = not (plan.shown_host or (web and web.url))  # no proxy or tunnel leads here
        loopback = direct and ip_address(bound).is_loopback
        hidden = direct and not loopback and is_hidden_by_wsl()
        address = Address(shown, port, key.get_fingerprint(), loopback, web_address, hidden)
        server = Server(room, address, plan.limits)
        if web:
            from bandit_tui.classroom.web.door import WebDoor

            web_door = WebDoor(server, web_sock, tls)
        store.save_now()  # the join code and the class list, before either is announced
        yield OpenClass(server, SshDoor(server, sock, key, teacher_keys), web_door)


def _take_list(room: Classroom, class_list: ClassList, force: bool) -> None:
    """Apply the list in one commit, and wait for that, as `export codes` may come next."""
    changes, database = room.roster.take_list(class_list.students, force), room.store.database
    database.flush()
    if database.trouble:
        raise BanditError(f"The class list could not be saved. {database.trouble}")
    room.roster.list_changes = replace(changes, notes=class_list.notes)


@contextmanager
def _reserved(folder: Path) -> Iterator[None]:
    """Keep the folder for this server alone, and private, since it holds codes and seeds."""
    with ExitStack() as stack:
        try:
            folder.mkdir(parents=True, exist_ok=True)
            folder.chmod(0o700)
            stack.enter_context(FileLock(folder / "server.lock", blocking=False))
        except Timeout:
            raise BanditError(
                f"Another server has the class {folder.name}. Stop it, or give another --class."
            ) from None
        except OSError as error:
            raise BanditError(f"Can't use {folder}: {error.strerror}.") from None
        yield


def host(plan: ServeOptions, console: TerminalOptions | None) -> None:
    """Serve until the console is quit or, with no console, until a signal comes."""
    with open_class(plan) as opened:
        server = opened.server
        with logging_to(server.room.store.folder / LOG if console else None):
            for sentence in server.room.store.damage:
                logging.getLogger(__name__).warning(sentence)
            if console and (changes := server.room.roster.list_changes):
                logging.getLogger(__name__).info(" ".join(changes.sentences()))
            _prepare_process(plan.limits)
            with asyncio.Runner(loop_factory=new_event_loop) as runner:
                runner.run(_serve(opened, console))
    if trouble := server.room.store.database.trouble:
        raise BanditError(f"The class's latest changes are not saved. {trouble}")
    if console:
        print(f"The class is saved. For its results, run: bandit-tui export{_class_flag(server)}")


def _class_flag(server: Server) -> str:
    name = server.room.store.folder.name
    return f" --class {name}" * (name != "default")


async def _serve(opened: OpenClass, console: TerminalOptions | None) -> None:
    server = opened.server
    async with opened.running():
        if console:
            await keep_console(server, console, TerminalDriver)
        else:
            stop = asyncio.Event()
            call_when_asked_to_stop(stop.set)
            with closing(outlet_to(sys.stdout)) as output:
                output.write(f"{_announcement(opened)}\n")
                await stop.wait()


async def keep_console(server: Server, options: TerminalOptions, driver: type[Driver]) -> None:
    """Show the console until the teacher quits. If it crashes, reopen it; the class goes on."""
    for _ in range(CONSOLE_LIVES):
        try:
            async with server.console(options, owns_server=True) as app:
                return await run_in_terminal(app, driver)
        except Exception:
            logging.getLogger(__name__).exception("The console failed:")
    log = server.room.store.folder / LOG
    raise BanditError(f"The console keeps failing; see {log}. To do without it, add --headless.")


def _announcement(opened: OpenClass) -> str:
    address, code = opened.server.address, opened.server.room.roster.join_code
    no_teacher = "none: to run rounds, give --teacher-keys FILE"
    lines = [
        f"Students:  {address.command()}",
        f"Join code: {code}",
        f"Teacher:   {address.command(TEACHER) if opened.ssh.teacher_keys else no_teacher}",
        f"Host key:  {address.fingerprint}",
    ]
    if web := address.web:
        lines += [f"Browsers:  {web.link(opened.server.room.roster.link_code)}", web.warning]
    roster = opened.server.room.roster
    if roster.list_changes:
        lines += roster.list_changes.sentences()
    elif roster.listed:
        lines.append(f"On the class list: {len(roster.listed):,}.")
    if roster.listed:
        lines.append(f"For their codes, run: bandit-tui export codes{_class_flag(opened.server)}")
    return "\n".join(filter(None, [*lines, address.advice]))


def _prepare_process(limits: Limits) -> None:
    """Do now what would otherwise stall a class in mid-lesson."""
    for package in features, activities:
        for module in walk_packages(package.__path__, f"{package.__name__}."):
            import_module(module.name)
    catalogue.entries()
    # Besides those logging in, each of the two ports may accept a whole backlog at once.
    allow_open_files(FILES_A_STUDENT * limits.connections + 3 * limits.logins)
    sys.setswitchinterval(0.0005)  # the longest that work in a thread makes a key wait its turn
    gc.collect()
    gc.freeze()
    # A collection stops every key, so only the newest objects are looked through. A page leaves
    # no cycles, and the server sweeps up those of the apps that have ended.
    gc.set_threshold(5_000, 1_000_000_000)
