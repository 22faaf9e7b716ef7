"""Letters in half blocks, large enough to read from the back of a hall."""

from bandit_tui.ui.bars import half_blocks
from bandit_tui.ui.canvas import Canvas
from bandit_tui.ui.figures import Large

# Five rows of dots, and a sixth for tails. Only `ssh -p` and `join` need small letters.
GLYPHS = {
    line[0]: line[2:].split()
    for line in """\
A .#. #.# ### #.# #.#
B ##. #.# ##. #.# ##.
C .## #.. #.. #.. .##
D ##. #.# #.# #.# ##.
E ### #.. ##. #.. ###
F ### #.. ##. #.. #..
G .### #... #.## #..# .###
H #.# #.# ### #.# #.#
I ### .#. .#. .#. ###
J ..# ..# ..# #.# .#.
K #..# #.#. ##.. #.#. #..#
L #.. #.. #.. #.. ###
M #...# ##.## #.#.# #...# #...#
N #..# ##.# #.## #..# #..#
O .##. #..# #..# #..# .##.
P ##. #.# ##. #.. #..
Q .##. #..# #..# #.#. .#.#
R ##. #.# ##. #.# #.#
S .## #.. .#. ..# ##.
T ### .#. .#. .#. .#.
U #.# #.# #.# #.# ###
V #...# #...# .#.#. .#.#. ..#..
W #...# #...# #.#.# ##.## #...#
X #...# .#.#. ..#.. .#.#. #...#
Y #...# .#.#. ..#.. ..#.. ..#..
Z #### ...# .##. #... ####
0 ### #.# #.# #.# ###
1 .#. ##. .#. .#. ###
2 ### ..# ### #.. ###
3 ### ..# .## ..# ###
4 #.# #.# ### ..# ..#
5 ### #.. ### ..# ###
6 ### #.. ### #.# ###
7 ### ..# ..# .#. .#.
8 ### #.# ### #.# ###
9 ### #.# ### ..# ###
h #.. #.. ##. #.# #.#
i # . # # #
j .# .. .# .# .# #.
n ... ##. #.# #.# #.#
o ... .#. #.# #.# .#.
p ... ##. #.# #.# ##. #..
s ... .## ##. ..# ##.
@ .###. #...# #.### #.##. .#... ..###
% ##..# ##.#. ..#.. .#.## #..##
- ... ... ### ... ...
. . . . . #
: . # . # .
  .. .. .. .. ..""".splitlines()
}
DOTS_HIGH = 6


def large_width(text: str, scale: int) -> float:
    """Return the text's width in cells, or infinity if a character has no large form."""
    if not set(text) <= set(GLYPHS):
        return float("inf")
    return scale * (sum(len(GLYPHS[character][0]) + 1 for character in text) - 1)


def draw_large(canvas: Canvas, y: int, text: str, scale: int, ink: str) -> None:
    """Centre text on 3 × `scale` rows, in the largest letters that fit, or in ordinary ones."""
    if canvas.in_browser and scale:
        canvas.part(0, y, None, 3 * scale).figure(Large(text, ink))
        return
    fitting = next((s for s in range(scale, 0, -1) if large_width(text, s) <= canvas.width), 0)
    if not fitting:
        canvas.centre(y + 3 * scale // 2 - (scale > 1), (text, f"{ink} bold"))
        return
    glyphs = [[*GLYPHS[character], "." * len(GLYPHS[character][0])] for character in text]
    dots = [".".join(glyph[row] for glyph in glyphs) for row in range(DOTS_HIGH)]
    size = fitting * len(dots[0]), 3 * fitting
    lines = half_blocks(lambda across, down: dots[down // fitting][across // fitting] == "#", *size)
    for row, line in enumerate(lines, y + 3 * (scale - fitting) // 2):
        if line.strip():
            canvas.centre(row, (line, ink))
