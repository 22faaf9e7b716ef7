"""The hall's answers as a table."""

from collections.abc import Sequence

from bandit_tui.classroom.activities.questions.question import Question
from bandit_tui.classroom.room.export import ExportRows, columns, one_or_zero
from bandit_tui.classroom.room.student import in_order_of_joining
from bandit_tui.features.lessons.text import plain


def answer_rows(questions: Sequence[Question]) -> ExportRows:
    yield columns("number question student choice answer correct answered_at")
    for question in list(questions):
        asked = question.number, plain(question.wording.question)
        for student in in_order_of_joining(question.votes):
            choice, at = question.votes[student]
            answer, right = plain(question.wording.choices[choice]), question.is_right(choice)
            yield [*asked, student, choice + 1, answer, one_or_zero(right), at]
