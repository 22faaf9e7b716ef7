import pytest

from bandit_engine import Deal, Instance
from bandit_engine.algorithms import player
from bandit_engine.core import BanditError
from bandit_tui.app.routes import ROUTES
from bandit_tui.classroom.student.app import OPEN_TO_STUDENTS
from bandit_tui.features.replay.page import ReplayPage
from bandit_tui.ui.page import Page
from driving import running


def test_every_route_leads_somewhere_and_each_place_has_a_key_of_its_own():
    assert all(callable(route.load()) for route in ROUTES.values())
    keys = [route.key for route in ROUTES.values() if route.key]
    assert len(set(keys)) == len(keys) and not set(keys) & set("doajkqr")


async def test_a_route_that_is_not_on_the_students_list_does_not_open():
    async with running() as app:
        app.app.routes = OPEN_TO_STUDENTS
        await app.press("m", "x")
        assert "Lab" not in app.text
        with pytest.raises(BanditError, match="can't be opened here"):
            app.app.open("lab")


async def test_the_tests_catch_a_page_that_changes_as_it_draws():
    class Counting(Page):
        def __init__(self):
            self.widths = []

        def draw(self, canvas):
            self.widths.append(canvas.width)

    with pytest.raises(AssertionError, match="Counting changed as it drew"):
        async with running(lambda app: Counting(), touch=True):
            pass


async def test_panes_whose_titles_are_cut_can_still_be_told_apart():
    players = [player(f"sw-ucb:window=100000,c=0.12{end}") for end in "345"]
    async with running(lambda app: ReplayPage(Deal(Instance.uniform(3), 20, 1), players)) as app:
        assert all(f"0.12{end}" in app.lines[1] for end in "345"), app.text
