"""The projector's first screen: how to join, and who has."""

from collections.abc import Sequence

from bandit_tui.classroom.address import Address
from bandit_tui.classroom.console.page import TALL
from bandit_tui.classroom.room.codes import JOIN
from bandit_tui.classroom.room.roster import Roster
from bandit_tui.ui.canvas import Canvas
from bandit_tui.ui.lettering import draw_large, large_width
from bandit_tui.ui.qr import Modules, draw_qr, qr_size
from bandit_tui.ui.text import Span, fit, rows_for, width_of

WIDEST_NAME = 40  # so that a long one leaves room for the others
LEAST_BESIDE = {3: 66, 2: 56, 1: 36}  # the columns that the words need, by the QR code's scale


def _password(roster: Roster) -> list[Span]:
    shown = "your personal code" if roster.listed else roster.join_code
    return [("password ", "muted"), (shown, "accent bold")]


def draw_way_in(canvas: Canvas, address: Address, roster: Roster) -> None:
    """Say how to join in the last row, for latecomers."""
    spans = [(address.command(), "bold"), "   ", *_password(roster)]
    both = [(address.web.short, "bold"), ("  or  ", "muted"), *spans] if address.web else spans
    canvas.centre(canvas.height - 1, *(both if width_of(*both) <= canvas.width else spans))


def draw_joining(canvas: Canvas, address: Address, roster: Roster, ascii: bool) -> None:
    """Draw how to join and who has, leaving the first row for a title."""
    notes = [
        (address.advice, "bad"),
        (address.web.warning if address.web else "", "bad"),
        (f"join code, if it is asked for: {roster.join_code}" if roster.listed else "", "muted"),
        (f"host key {address.fingerprint}", "muted"),
    ]
    words = foot = canvas
    if address.web:
        modules = address.web.qr(roster.link_code)
        width, bottom = _draw_qr(canvas, modules, ascii)
        words = canvas.part(0, 0, canvas.width - width)
        foot = canvas if bottom + sum(bool(text) for text, _ in notes) <= canvas.height else words
    y = _draw_ways(words, address, roster)
    row = top = canvas.height - sum(rows_for(text, foot.width) for text, _ in notes)
    for text, ink in notes:
        row = foot.middle(width_of(text)).paragraph(row, text, ink)
    names = [roster.shown_name(student) for student in reversed(roster.present)]
    draw_names(words.part(0, y, None, top - y), "Here", names, "Nobody has joined yet.")


def _draw_qr(canvas: Canvas, modules: Modules, ascii: bool) -> tuple[int, int]:
    """Draw the largest QR code that fits on the right. Return its width, and the row after it."""
    for scale, beside in LEAST_BESIDE.items():
        width, height = qr_size(modules, scale)
        fits = width + beside + 2 <= canvas.width and height + 2 <= canvas.height
        if fits and not (ascii and scale % 2):
            top = 1 + (height + 4 <= canvas.height)
            panel = canvas.part(canvas.width - width, top)
            panel.part(0, 0, None, height).stamp(draw_qr, modules, scale)
            panel.centre(height, ("Scan it with your phone", "muted"))
            return width + 2, top + height + 1
    return 0, 0


def _draw_ways(canvas: Canvas, address: Address, roster: Roster) -> int:
    """Draw what to type, in the largest letters that fit, and return the row after it."""
    tall, gap, web = canvas.height >= TALL, canvas.height // 30, address.web
    lines = [address.ssh, f"{JOIN}@{address.host.upper()}"]
    y, between = 1 + (canvas.height > 22), canvas.height > 22
    if web:
        if tall and large_width(web.short.upper(), 1) <= canvas.width:
            draw_large(canvas, y, web.short.upper(), 1, "")
            y += 3
        canvas.centre(y, ("in a browser  ", "muted"), (web.short, "bold"))
        y += 2 + gap
    if large_width(lines[1], 1) <= canvas.width and (tall or not web):
        scale = 2 if tall and not web and large_width(lines[1], 2) <= canvas.width else 1
        draw_large(canvas, y, lines[0], scale, "")
        draw_large(canvas, y + 3 * scale + between, lines[1], scale, "")
        y += 6 * scale + between + gap
    lead = "in a terminal  " * (canvas.width >= len(address.command()) + 15)
    canvas.centre(y, (lead, "muted"), (address.command(), "bold"))
    y += 2
    if not roster.listed:
        code = roster.join_code.upper()
        scale = next((s for s in (2 + tall, 2) if large_width(code, s) <= canvas.width), 1)
        draw_large(canvas, y, code, scale, "accent")
        y += 3 * scale - (scale == 2)
    case = ", in capitals or not" if canvas.width >= 48 or not roster.listed else ""
    canvas.centre(y, *_password(roster), (case, "muted"))
    return y + 1 + gap


def draw_names(canvas: Canvas, title: str, names: Sequence[str], if_none: str) -> None:
    """Draw as many names as fit. Put the newest first, as newcomers look for their own."""
    inside = canvas.box(title) if canvas.height >= 3 else canvas
    if not names:
        inside.centre((inside.height - 1) // 2, (if_none, "muted"))
    x = y = 0
    for place, name in enumerate(fit(name, WIDEST_NAME) for name in names):
        if x + width_of(name) > inside.width and y < inside.height - 1:
            x, y = 0, y + 1
        more = f"and {len(names) - place} more"
        spare = width_of(more) + 3 if place < len(names) - 1 else 0
        if y >= inside.height - 1 and x + width_of(name) + spare > inside.width:
            inside.write(x, y, (more, "muted"))
            return
        x = inside.write(x, y, name) + 3
