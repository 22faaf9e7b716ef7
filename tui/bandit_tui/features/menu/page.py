"""The menu: three ways to begin, a suggestion, and then every other place."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from math import ceil

from bandit_tui.features.common.app import GameApp
from bandit_tui.features.common.coin import draw_coin
from bandit_tui.features.common.pictures import draw_picture
from bandit_tui.features.common.sections import GAP, PagePart, draw_sections, least_rows
from bandit_tui.features.menu.suggestion import Suggestion, note_visit, suggest
from bandit_tui.ui.canvas import Canvas
from bandit_tui.ui.keys import Key, key, keymap
from bandit_tui.ui.page import ListPage, Page
from bandit_tui.ui.palette import hue
from bandit_tui.ui.routes import Route
from bandit_tui.ui.text import fit, wrap_text

Groups = Sequence[tuple[str, Sequence[int]]]  # each heading, with the items under it

WIDEST = 114
CELL_WIDTH = 18  # enough for a place's key and title
CARD_PICTURES = {"Learn": "bulb", "Watch": "chart"}  # any other card has a coin


class MenuPage(ListPage):
    app: GameApp
    ABOUT = (
        "A bandit problem asks you to earn while you learn: each try pays something, and also "
        "tells you something. Start with Play, or with the lessons."
    )
    KEYS = keymap(
        key("enter", "open", "open", "Open what is chosen", main=True),
        key("right", "move(1)"),
        key("left", "move(-1)"),
        key("d", "app.next_theme", "theme", "Change to the next theme"),
        key("o", "app.toggle_motion", "motion", "Turn motion on or off"),
        key("a", "app.toggle_ascii", "ASCII", "Draw in plain ASCII, or stop", button=""),
    )

    def __init__(self, suggestion: Suggestion, cursor: int) -> None:
        self.suggestion, self.cursor = suggestion, cursor

    @property
    def count(self) -> int:
        return len(self.app.places)

    def place(self, item: int) -> Route:
        return list(self.app.places.values())[item]

    def allows(self, action: str) -> bool:
        return action not in ("back", "app.menu")

    def action_for(self, name: str) -> str | None:
        keys = [place.key for place in self.app.places.values()]
        return f"pick({keys.index(name)})" if name in keys else super().action_for(name)

    def key_names(self) -> frozenset[str]:
        return super().key_names() | {place.key for place in self.app.places.values()}

    def live_keys(self) -> list[Key]:
        title = self.place(self.cursor).title
        return [replace(each, button=title) if each.main else each for each in super().live_keys()]

    def draw(self, canvas: Canvas) -> None:
        roomy = canvas.width >= WIDEST and canvas.height >= 36
        canvas = canvas.middle(WIDEST if roomy else 90)
        runs = groupby(range(self.count), lambda item: self.place(item).group)
        groups = [(title, list(items)) for title, items in runs]
        (_, leading), *others = groups
        heading = self.heading(canvas.width)
        sections = [
            *heading,
            GAP,
            self._cards(leading, roomy),
            GAP,
            self._stacked(others, 2) if self.narrow else self._side_by_side(others, roomy),
        ]
        rows = least_rows(sections)
        if rows > canvas.height and not self.touch:
            self._draw_without_cards(canvas, heading, groups)
            return
        first = 0 if self.cursor in leading or canvas.in_browser else rows
        canvas.scroll(rows, lambda whole: draw_sections(whole, sections, centred=True), first)

    def _draw_without_cards(self, canvas: Canvas, heading: list[PagePart], groups: Groups) -> None:
        """Draw every group in columns if they fit, or else as one list that scrolls."""
        draw_sections(canvas.part(0, 0, None, top := least_rows(heading)), heading)
        body, stacked = canvas.part(0, top), self._stacked(groups, canvas.width // CELL_WIDTH)
        (stacked.draw if stacked.least <= body.height else self.draw_items)(body)

    def heading(self, width: int) -> list[PagePart]:
        """Return what goes above the places."""
        return [PagePart(self._draw_title, 1), GAP, PagePart(self._draw_suggestion, 1)]

    def _draw_title(self, canvas: Canvas) -> None:
        canvas.centre(0, ("bandit-tui", "bold"), ("  Explore, or exploit?", "muted"))

    def _draw_suggestion(self, canvas: Canvas) -> None:
        place = self.app.places[self.suggestion.place]
        advice = "" if self.narrow or self.touch else f" Press {place.key} for {place.title}."
        canvas.centre(0, (self.suggestion.reason + advice, "accent bold"))

    def _cards(self, items: Sequence[int], roomy: bool) -> PagePart:
        """Return a section with a card for each item: in a row, or stacked if it is narrow."""
        count = len(items)

        def draw(canvas: Canvas) -> None:
            places = canvas.columns(count, 2)
            if self.narrow:
                places = canvas.grid(1, count, canvas.height // count, 0)
            for item, place in zip(items, places, strict=True):
                self._draw_card(place, item)

        if self.narrow:
            return PagePart(draw, 3 * count, (5 if self.app.in_browser else 3) * count)
        return PagePart(draw, 4, 14 if roomy else 10)

    def _draw_card(self, canvas: Canvas, item: int) -> None:
        place, ink, here = self.place(item), hue(item), item == self.cursor
        pointer = "▶ " if here and not self.touch else ""
        inside = canvas.box((pointer + place.title, f"{ink} bold"), "", ink, here)
        if not self.touch:
            canvas.centre(canvas.height - 1, (f" press {place.key} ", f"{ink} bold"))
        if not self.narrow:
            picture = inside.part(0, 0, None, inside.height - 2)
            inside.part(0, picture.height).paragraph(0, place.about, centred=True)
        else:
            picture = inside.part(0, 0, 8 if inside.height > 1 else 0)
            text = inside.part(picture.width + 2 * bool(picture.width), inside.height // 3)
            text.paragraph(0, place.about)
        if place.title in CARD_PICTURES:
            draw_picture(picture, CARD_PICTURES[place.title], ink)
        elif picture.width and picture.height >= 2:
            draw_coin(
                picture.middle(picture.width, max(picture.height - 1, 3)), ink, "H", solid=True
            )
        self._link(canvas, item)

    def _stacked(self, groups: Groups, across: int) -> PagePart:
        """Return a section with one group under another, and so many places to a line."""
        pitch = 2 if self.touch else 1

        def draw(canvas: Canvas) -> None:
            y = 0
            for heading, items in groups:
                if heading:
                    canvas.write(0, y, (f"{heading} ", "muted"), ("─" * canvas.width, "faint"))
                    y += 1
                lines = ceil(len(items) / across)
                cells = canvas.part(0, y).grid(across, lines, pitch, 0)
                for item, cell in zip(items, cells, strict=False):
                    self._draw_cell(cell, item)
                y += pitch * lines

        rows = (bool(heading) + pitch * ceil(len(items) / across) for heading, items in groups)
        return PagePart(draw, sum(rows))

    def _side_by_side(self, groups: Groups, roomy: bool) -> PagePart:
        """Return a column for each group. Short of room, only the chosen place is described."""
        pitch = 3 if roomy else 2 if self.touch else 1

        def draw(canvas: Canvas) -> None:
            for column, (heading, items) in zip(
                canvas.columns(len(groups), 2), groups, strict=True
            ):
                column.write(2, 0, (heading, "muted"))
                for row, item in enumerate(items):
                    cell = column.part(0, 1 + roomy + row * pitch, None, min(pitch, 2))
                    self._draw_cell(cell, item)
                    if item == self.cursor and pitch == 1:
                        place = self.place(item)
                        canvas.centre(canvas.height - 1, (f"{place.title}: ", "bold"), place.about)

        longest = max((len(items) for _, items in groups), default=0)
        return PagePart(draw, 1 + pitch * longest + 2 * (pitch == 1))

    def _draw_cell(self, canvas: Canvas, item: int) -> None:
        """Draw an item with its cursor and its link."""
        if item == self.cursor and not self.touch:
            canvas.write(0, 0, ("▶", "accent bold"))
        self.draw_item(canvas.part(2, 0), item)
        self._link(canvas, item, "item")

    def _link(self, canvas: Canvas, item: int, look: str = "") -> None:
        place = self.place(item)
        canvas.link(f"pick({item})", f"{place.title}: {place.about}", look)

    def draw_item(self, canvas: Canvas, item: int) -> None:
        place = self.place(item)
        indent = 0 if self.touch else canvas.write(0, 0, (place.key, "accent bold"), "  ")
        room = (canvas.width if canvas.width < 45 else CELL_WIDTH) - indent
        title = place.title if len(place.title) <= room else wrap_text(place.title, max(room, 1))[0]
        canvas.write(indent, 0, (title, "bold" if item == self.cursor else ""))
        if canvas.width >= 30:
            x, y = (indent, 1) if canvas.width < 45 else (CELL_WIDTH + 1, 0)
            canvas.write(x, y, (fit(place.about, canvas.width - x), "muted"))

    def action_open(self) -> None:
        route = list(self.app.places)[self.cursor]
        note_visit(self.app.history, route)
        self.app.action_visit(route)


def open_menu(app: GameApp) -> Page:
    """Return the menu, with its cursor on the place that it suggests."""
    suggestion = suggest(app.history, app.places)
    return MenuPage(suggestion, list(app.places).index(suggestion.place))
