"""`ssh join@HOST`, and getting in past idle sockets."""

import asyncio

import pytest


@pytest.mark.parametrize(
    "name", ["محمد2", "Sara سارة", "সত্যজিৎ", "Sam🙂", "O'Brien", "علی\u200cرضا"]
)
async def test_a_name_that_ssh_cannot_carry_is_asked_for_and_comes_back_by_its_code(served, name):
    client = await served.join("join", see="What is your name?")
    await client.press(f"{name}\r", "Welcome")
    (student,) = served.room.roster.students
    assert student.name == name
    client.send("q")
    assert "join@localhost, with your personal code" in await client.farewell()
    await served.join("join", student.code, see="Welcome")
    assert list(served.room.roster.present) == [student]


async def test_a_name_keeps_its_capitals_and_accents_when_typed_key_by_key(served):
    client = await served.join("join", see="What is your name?")
    for letter in "Zoé O'Mq-и\r":
        client.send(letter)
    await client.see("Welcome, Zoé O'Mq-и")


async def test_typing_the_placeholder_enrols_nobody_and_every_letter_is_a_letter(served):
    client = await served.join("NAME", see="What is your name?")
    await client.press("Teacher\r", "kept for the server")
    await client.press("\x7f" * 7 + "\x10Qm? q", "Qm? q")
    client.send("\x03")
    assert await client.farewell() == ""
    assert served.room.roster.students == []


async def test_a_name_that_is_taken_asks_for_its_personal_code(served):
    code = (await served.join("Ada")).personal_code
    served.room.roster.lock(True)
    client = await served.join("join", see="What is your name?")
    await client.press("ada\r", "ada is in the class already")
    await client.press("JOIN42\r", "not the personal code")
    await client.press("\x1b[27u", "What is your name?")
    await client.press("\x1b[200~Bea\n\x1b[201~\r", "no new names")
    await client.press("\x7f\x7f\x7fAda\r", "in the class already")
    await client.press(f"{code.lower()}\r", "Welcome, Ada")


async def test_a_reset_student_comes_back_with_the_code_that_the_teacher_uncovers(served):
    ada, teacher = await served.join("Ada"), await served.teach()
    await teacher.press("s", "Students")
    await teacher.press("p", "Reset the code of Ada?")
    await teacher.press("y", "Blank the projector")
    once = served.room.roster.named("Ada").code
    await ada.farewell()
    assert once.encode() not in ada.received
    assert once not in teacher.text.replace(" ", "")
    await teacher.press("v", " ".join(once))
    back = await served.join("join", once, see="Welcome, Ada")
    await teacher.see("Ada is back in")
    assert back.personal_code != once
    assert back.personal_code.encode() not in teacher.received.replace(b" ", b"")


async def test_idle_sockets_make_way_for_students_and_the_teacher(unstarted):
    served = await unstarted.start(logins=5)
    idle = [
        await asyncio.open_connection("127.0.0.1", served.server.address.port) for _ in range(12)
    ]
    await served.join("Ada")
    await served.teach()
    await asyncio.wait_for(idle[0][0].read(), 60)  # to its end: the stalest was closed
    assert len(served.logins) <= 5 + 2
    for _, writer in idle:
        writer.close()
