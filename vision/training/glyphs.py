"""A typeface as small bitmaps on a shared baseline, and ways to restyle one."""
import pathlib
import unicodedata
from typing import Callable, Optional

import numpy as np
import numpy.typing as npt

Pixels = npt.NDArray[np.uint8]
HERE = pathlib.Path(__file__).parent
ALPHABET = (HERE.parent / "models/alphabet.txt").read_text().rstrip("\n")
ACCENTS = {"\u0308": ["...", "#.#"], "\u030a": [".#.", "#.#", ".#."], "\u0301": ["..#", ".#."],
           "\u0300": ["#..", ".#."], "\u0302": [".#.", "#.#"], "\u0303": [".#.#", "#.#."]}


def headroom(cap: int) -> int:
    """Rows above the capitals, and as many below the baseline."""
    return cap // 2 + 1


class Typeface:
    """Glyphs as wide as their advance, drawn on first use. `cap` is the height of a capital."""

    def __init__(self, cap: int, draw: Callable[[str], Optional[Pixels]], digits_only: bool = False) -> None:
        self.cap = cap
        self.digits_only = digits_only
        self.draw = draw
        self.glyphs: dict[str, Optional[Pixels]] = {}

    def glyph(self, character: str) -> Optional[Pixels]:
        if character not in self.glyphs:
            drawn = self.draw(character)
            self.glyphs[character] = self.accented(character) if drawn is None else drawn
        return self.glyphs[character]

    def accented(self, character: str) -> Optional[Pixels]:
        letter, *marks = list(unicodedata.normalize("NFD", character))
        plain = self.glyph(letter) if marks and marks[0] in ACCENTS and letter != "i" and self.cap <= 10 else None
        if plain is None:
            return None
        mark = np.array([[255 * (dot == "#") for dot in row] for row in ACCENTS[marks[0]]], np.uint8)
        rows, columns = np.nonzero(plain)
        top, left = rows.min() - len(mark) - (len(mark) < 3), (columns.min() + columns.max() + 1 - mark.shape[1]) // 2
        if top < 0 or left < 0 or left + mark.shape[1] > plain.shape[1]:
            return None
        glyph = plain.copy()
        glyph[top:top + len(mark), left:left + mark.shape[1]] = mark
        return glyph


def restyled(face: Typeface, change: Callable[[Pixels], Pixels], cap: Optional[int] = None) -> Typeface:
    def draw(character: str) -> Optional[Pixels]:
        glyph = face.glyph(character)
        return None if glyph is None else change(glyph)

    return Typeface(cap or face.cap, draw, face.digits_only)


def trimmed(glyph: Pixels) -> Pixels:
    columns = np.nonzero(glyph.max(0))[0]
    return np.hstack([glyph[:, columns[0]:columns[-1] + 1], np.zeros_like(glyph[:, :1])])


def widened(glyph: Pixels) -> Pixels:
    """Repeats the middle column, unless it is a stem, which leaves room for bolder strokes."""
    middle = (glyph.shape[1] - 1) // 2
    if (glyph[1:, middle] & glyph[:-1, middle] > 0).sum() >= 3:
        return glyph
    return np.hstack([glyph[:, :middle + 1], glyph[:, middle:]])


def emboldened(glyph: Pixels) -> Pixels:
    edge = np.zeros_like(glyph[:, :1])
    return np.maximum(np.hstack([glyph, edge]), np.hstack([edge, glyph]))


def magnified(face: Typeface, across: int, down: int) -> Typeface:
    cap = face.cap * down
    spare = headroom(face.cap) * down - headroom(cap)
    return restyled(face, lambda glyph: glyph.repeat(down, 0).repeat(across, 1)[spare:len(glyph) * down - spare], cap)
