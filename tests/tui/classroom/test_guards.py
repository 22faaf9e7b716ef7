"""What a client can't do to the server, or to the rest of the class."""

import asyncio
import logging
import re
from contextlib import suppress

import asyncssh
import pytest

from bandit_engine.environments.instance import Instance
from bandit_engine.running.deal import Deal
from bandit_tui.classroom.activities.rounds.round import Round


async def test_a_command_is_not_run_and_takes_no_name(served, tmp_path):
    done = await (await served.connect("Ada")).run(f"touch {tmp_path}/ran", term_type="xterm")
    assert done.exit_status == 1
    assert "runs no commands" in done.stdout
    assert not (tmp_path / "ran").exists()
    assert served.room.roster.students == []


@pytest.mark.parametrize("term_type", [None, "dumb"])
async def test_a_client_without_a_terminal_is_told_so(served, term_type):
    client = await served.open(await served.connect("Ada"), term_type=term_type)
    assert "needs a terminal" in await client.farewell()


async def test_there_is_no_sftp_no_forwarding_and_no_second_session(served, tmp_path):
    connection = await served.connect("Ada")
    with pytest.raises(asyncssh.ChannelOpenError):
        await connection.open_connection("127.0.0.1", served.server.address.port)
    with pytest.raises(asyncssh.ChannelOpenError):
        await connection.open_unix_connection(str(tmp_path / "socket"))
    with pytest.raises(asyncssh.ChannelListenError):
        await connection.forward_remote_port(
            "127.0.0.1", 0, "127.0.0.1", served.server.address.port
        )
    with pytest.raises(asyncssh.ChannelListenError):
        await connection.forward_remote_path(str(tmp_path / "socket"), str(tmp_path / "other"))
    with pytest.raises(asyncssh.ChannelOpenError):
        await (await served.connect("Grace")).start_sftp_client()
    await (await served.open(connection)).see("Welcome, Ada")
    with pytest.raises(asyncssh.ChannelOpenError):
        await served.open(connection)


async def test_only_a_listed_key_under_the_teachers_name_opens_the_console(served):
    stranger = asyncssh.generate_private_key("ssh-ed25519")
    for name, code, keys in [
        ("teacher", served.room.roster.join_code, None),
        ("Teacher", served.room.roster.join_code, [stranger]),
        ("Ada", None, [served.teacher_key]),
    ]:
        with pytest.raises(asyncssh.PermissionDenied):
            await served.connect(name, code, keys)
    teacher = await served.teach()
    await teacher.see("Join the class")
    teacher.send("q")
    assert await teacher.farewell() == ""
    await served.join("Ada")


async def test_a_refusal_says_why_but_only_to_someone_with_the_join_code(served):
    await served.join("Ada")
    said = []
    for name, code in [
        ("Ada", "guess"),
        ("Nobody", "guess"),
        ("Ada", served.room.roster.join_code),
    ]:
        with pytest.raises(asyncssh.PermissionDenied):
            await served.connect(name, code)
        said.append(served.banners[-1])
    assert said[0] == said[1]
    assert "name is taken" in said[2]


async def test_of_two_who_race_for_a_name_only_one_gets_it(served):
    first, second = await served.connect("Ada"), await served.connect("Ada")
    await (await served.open(first)).see("Welcome, Ada")
    assert "name is taken" in await (await served.open(second)).farewell()


async def test_wrong_codes_from_the_classs_own_address_slow_it_but_do_not_lock_it_out(unstarted):
    served = await unstarted.start(wrong_code_seconds=0.01, longest_check_seconds=0.1)
    tries = [served.connect(f"s{n}", "guess") for n in range(25)]
    refusals = await asyncio.gather(*tries, return_exceptions=True)
    assert {type(each) for each in refusals} == {asyncssh.PermissionDenied}
    assert served.server.admission.delay == 0.1
    await served.join("Ada")


async def test_a_full_class_refuses_students_but_not_the_teacher(unstarted):
    served = await unstarted.start(connections=1)
    await served.join("Ada")
    with pytest.raises(asyncssh.PermissionDenied):
        await served.connect("Grace")
    assert "class is full" in served.banners[-1]
    await served.teach()


async def test_a_connection_that_opens_no_session_is_closed(served):
    connection = await served.connect("Ada")
    (waiting,) = served.logins
    waiting._deadline._run()
    await asyncio.wait_for(connection.wait_closed(), 60)
    await served.until(lambda: not served.logins)


async def test_an_idle_student_is_sent_home_but_the_projected_console_is_not(unstarted):
    served = await unstarted.start(idle_seconds=0.05)
    teacher = await served.teach()
    student = await served.open(await served.connect("Ada"))
    assert "idle" in await student.farewell()
    await teacher.press("l", "door locked")


async def test_the_size_of_a_terminal_is_bounded(served):
    client = await served.join("Ada", size=(60_000, 60_000))
    app = served.app_of("Ada")
    assert app.size == (250, 80)
    for asked, given in [((1, 1), (1, 1)), ((0, 0), (80, 24)), ((9_999, 30), (250, 30))]:
        client.channel.change_terminal_size(*asked)
        await served.until(lambda given=given: app.size == given)
    await client.press("p", "Toss 1 of 20")


async def test_a_flood_ends_only_the_flooders_connection(served):
    flooder, ada = await served.join("Flo"), await served.join("Ada")
    flooder.send(b"j" * 200_000)
    await ada.press("p", "Toss 1 of 20")
    assert "too much at once" in await flooder.farewell()


async def test_a_paste_that_never_ends_is_a_flood(unstarted):
    served = await unstarted.start(flood_bytes=500)
    client = await served.join("Ada")
    client.send("\x1b[200~")
    while not client.channel.is_closing():
        client.send("x" * 100)
        await asyncio.sleep(0.005)
    assert "too much at once" in await client.farewell()


async def test_a_client_that_stops_reading_is_dropped_and_harms_no_other(unstarted):
    served = await unstarted.start(unread_bytes=30_000)
    ada = await served.join("Ada")
    stalled = await served.join("Stan", window=8_192)
    stalled.channel.pause_reading()
    async with asyncio.timeout(30):
        while [student.name for student in served.room.roster.present] != ["Ada"]:
            with suppress(BrokenPipeError):
                stalled.send("d")  # each change of theme repaints the whole screen
            await asyncio.sleep(0.02)
    await ada.press("p", "Toss 1 of 20")


async def test_clients_that_vanish_at_any_moment_leave_nothing_behind(served, caplog):
    for turns in (0, 1, 3, 10, 30, 100):
        connection = await served.connect(f"s{turns}")
        (await served.open(connection)).send("w")
        for _ in range(turns):
            await asyncio.sleep(0)
        connection.abort()
    await served.until(lambda: not (served.logins or served.room.roster.present))
    await served.until(lambda: not served.room.watchers)
    assert [record for record in caplog.records if record.levelno >= logging.WARNING] == []


async def test_names_are_plain_text_on_every_screen_and_in_the_log(served, caplog):
    caplog.set_level(logging.INFO, "bandit_tui")
    teacher = await served.teach()
    for name in ("[red]x", "=1+1", "Зоя", "%s{0}"):
        await served.join(name, see=f"Welcome, {name}")
        await teacher.see(name)
        assert f"'{name}' joined" in caplog.text
    await teacher.press("s", "Students")
    await teacher.press("jjx", "Remove [red]x?")


async def test_a_name_with_an_escape_code_never_gets_in(served, caplog, monkeypatch):
    caplog.set_level(logging.INFO, "bandit_tui")
    monkeypatch.setattr("asyncssh.connection.saslprep", lambda text: text)  # both ends' own check
    with pytest.raises(asyncssh.PermissionDenied):
        await served.connect("a\x1b[2J\nforged")
    assert r"'a\x1b[2J\nforged'" in caplog.text
    assert served.room.roster.students == []


async def test_nothing_that_a_student_can_open_before_the_reveal_shows_a_secret(served):
    seed = 4_611_686_018_427_387_001
    ada = await served.join("Ada")
    served.room.rounds.start(Round(Deal(Instance([0.13, 0.57, 0.91]), 3, seed)))
    await ada.see("Toss 1 of 3")
    await ada.press("bhns123", "Waiting for your teacher")
    await ada.press("\rrw?", "What you saw")
    await ada.press("m", "Welcome")
    await ada.press("h", "No games yet")
    served.room.rounds.latest.close()
    await ada.press("m", "waiting for its reveal")
    await ada.press("r", "Waiting for your teacher")
    assert not re.search(rf"0\.(13|57|91)|(13|57|91)%|{seed}|Replay|Review", ada.received.decode())

    served.room.rounds.latest.reveal()
    await ada.see("91%")
    await ada.press("m", "Welcome")
    await ada.press("h", "class round")


async def test_a_student_gets_the_lessons_but_no_lab_and_no_long_game(served):
    ada = await served.join("Ada")
    assert "Lab" not in ada.text
    await ada.press("xl", "predict, try it")
    await ada.press("m", "Welcome")
    await ada.press("s", "1 to 100")
    await ada.press("\x1b[B", "▶ Tosses")
    await ada.press("101\r", "from 1 to 100, not 101")


async def test_practice_and_theme_outlast_a_dropped_connection_and_are_ones_own(served):
    ada = await served.join("Ada")
    code = ada.personal_code
    await ada.press("dp", "Toss 1 of 20")
    await ada.press("12", "Toss 3 of 20")
    ada.channel.get_connection().abort()
    await served.join("Ada", code, see="Toss 3 of 20")
    grace = await served.join("Grace")
    await grace.press("h", "No games yet")
    assert (served.app_of("Ada").theme, served.app_of("Grace").theme) == ("light", "dark")
