"""The student's pages that close by themselves as an activity moves on."""

from bandit_tui.classroom.room.activity import Activity
from bandit_tui.ui.page import Page


class StagePage(Page):
    """A page that is replaced when the `stage` of its kind of activity changes."""

    ACTIVITY: type[Activity]
