"""Draws the README's pictures from the real app: uv run python docs/pictures/make.py"""

import asyncio
from pathlib import Path

import matplotlib
from PIL import Image, ImageDraw, ImageFont

from bandit_tui.app.app import BanditApp
from bandit_tui.features.common.saved_game import SavedGame
from bandit_tui.features.play.page import PlayPage
from bandit_tui.store.history import History
from bandit_tui.terminal.options import TerminalOptions
from bandit_tui.ui.bars import BLOCKS

HERE = Path(__file__).parent
FONTS = Path(matplotlib.get_data_path(), "fonts", "ttf")
WIDTH, HEIGHT, MARGIN = 12, 24, 12
# Left, top, right and bottom as shares of a cell. A font would leave gaps between these.
RECTANGLES = {block: (0, 1 - eighths / 8, 1, 1) for eighths, block in enumerate(BLOCKS) if eighths}
RECTANGLES |= {"▀": (0, 0, 1, 0.5), "▌": (0, 0, 0.5, 1)}
DOTS = (1, 8, 2, 16, 4, 32, 64, 128)  # the bits of a braille cell, in reading order

GAME = "12311233332233313333"
PICTURES = {
    "replay": ((108, 28), [*GAME, "enter", *["right"] * 13]),
    "play": ((80, 24), GAME[:9]),
    "review": ((80, 24), [*GAME, "r"]),
    "zoom": ((80, 24), [*GAME, "enter", "tab", "enter", *["right"] * 13]),
    "lab": ((80, 24), "mx"),
}


def image_of(canvas, palette):
    size = canvas.width * WIDTH + 2 * MARGIN, canvas.height * HEIGHT + 2 * MARGIN
    image = Image.new("RGB", size, palette.background)
    pen = ImageDraw.Draw(image)
    fonts = [ImageFont.truetype(FONTS / f"DejaVuSansMono{bold}.ttf", 20) for bold in ("", "-Bold")]
    for row, (characters, inks) in enumerate(canvas.rows):
        for column, (character, ink) in enumerate(zip(characters, inks, strict=True)):
            x, y = MARGIN + column * WIDTH, MARGIN + row * HEIGHT
            style = palette.style(ink)
            colour = style.color.triplet
            if style.reverse:
                pen.rectangle((x, y, x + WIDTH - 1, y + HEIGHT - 1), colour)
                colour = palette.background
            if character in RECTANGLES:
                left, top, right, bottom = RECTANGLES[character]
                corner = x + right * WIDTH - 1, y + bottom * HEIGHT - 1
                pen.rectangle((x + left * WIDTH, y + top * HEIGHT, *corner), colour)
            elif "\u2800" < character <= "\u28ff":
                for dot, bit in enumerate(DOTS):
                    if ord(character) & bit:
                        pen.circle((x + 3 + dot % 2 * 6, y + 3 + dot // 2 * 6), 2, colour)
            else:
                pen.text((x, y), character, colour, fonts[bool(style.bold)])
    return image


class PicturePainter:
    touch = False

    def paint(self, frame):
        self.frame = frame

    def forget(self):
        pass


async def picture(size, keys):
    def opening(app):
        return PlayPage(SavedGame.new(app.history, seed=7))

    app = BanditApp(History(None), TerminalOptions(motion=False), opening)
    with app.attached(painter := PicturePainter(), size):
        for key in keys:
            app.press(key)
            await app.settled()
    return image_of(painter.frame.canvas, painter.frame.palette)


if __name__ == "__main__":
    for name, (size, keys) in PICTURES.items():
        image = asyncio.run(picture(size, keys))
        image.quantize(128, Image.Quantize.FASTOCTREE).save(HERE / f"{name}.png", optimize=True)
