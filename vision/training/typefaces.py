"""Typefaces as displays draw them: small bitmaps on a shared baseline."""
import functools
import math
import pathlib
import random
import unicodedata
from typing import Callable, Optional

import numpy as np
import numpy.typing as npt
from PIL import Image, ImageDraw, ImageFont

Pixels = npt.NDArray[np.uint8]
HERE = pathlib.Path(__file__).parent
FONTS = pathlib.Path("/usr/share/fonts")
ALPHABET = (HERE.parent / "models/alphabet.txt").read_text().rstrip("\n")

BITMAP_FONTS = """X11/misc/[4-9]x[0-9].pcf.gz X11/misc/[4-9]x[0-9][0-9].pcf.gz X11/misc/[6-9]x1[0-9]B.pcf.gz
X11/misc/10x20.pcf.gz X11/misc/cl[RB]*[0-9]x[0-9].pcf.gz X11/misc/cl[RB]*x1[0-9].pcf.gz X11/misc/spleen-[568]x*
X11/misc/ter-u1[2468]?_unicode.pcf.gz X11/misc/ter-u2[04]?_unicode.pcf.gz X11/75dpi/helv[RB][01][0-9].pcf.gz
X11/75dpi/helv[RB]24.pcf.gz X11/75dpi/lu[RB]S[01][0248].pcf.gz X11/75dpi/lut[RB]S1[024].pcf.gz
X11/75dpi/ncen[RB]1[0248].pcf.gz X11/75dpi/tim[RB]1[24].pcf.gz X11/75dpi/cour[RB]1[024].pcf.gz""".split()
PIXEL_FONTS = {"truetype/proggy/*": 16, "truetype/dotgothic16/*": 16}
# DejaVu Serif is left out, so that the twin's touch screen shows a typeface that the models never saw.
OUTLINE_FONTS = """truetype/dejavu/DejaVuSans*.ttf truetype/liberation2/*Sans* truetype/liberation2/*Sans*
truetype/liberation2/*Sans-[RB]* truetype/freefont/FreeSans.ttf truetype/dejavu/DejaVuSansMono*
truetype/liberation2/*Mono* truetype/liberation2/*Serif* truetype/freefont/FreeSans* truetype/freefont/FreeMono*
truetype/roboto/**/*.ttf truetype/open-sans/* truetype/lato/* opentype/inter/* truetype/hack/* fonts-go/Go-[BMR]*
truetype/inconsolata/* truetype/jetbrains-mono/* opentype/b612/* truetype/play/* opentype/jura/* truetype/oxygen/*
truetype/comfortaa/* opentype/cantarell/* truetype/crosextra/Carlito* truetype/crosextra/Caladea*
truetype/anonymous-pro/* opentype/ocr-b/OCRB.otf truetype/quicksand/* opentype/league-spartan/*
opentype/comic-neue/* **/RobotoSlab*""".split()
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


@functools.cache
def load(path: pathlib.Path, size: int, smooth: bool) -> Typeface:
    font = ImageFont.truetype(str(path), size, layout_engine=ImageFont.Layout.BASIC)

    def render(character: str) -> Pixels:
        image = Image.new("L", (3 * size, 4 * size))
        pen = ImageDraw.Draw(image)
        pen.fontmode = "L" if smooth else "1"
        pen.text((size // 2, 2 * size), character, 255, font, anchor="ls")
        return np.asarray(image)

    digits_only = "DSEG" in path.name
    rows = np.nonzero(render("8" if digits_only else "H").max(1) > 100)[0]
    cap = int(rows[-1] + 1 - rows[0])
    missing = render("\u0e01")

    def draw(character: str) -> Optional[Pixels]:
        image = render(character)
        columns = np.nonzero(image.max(0) > 60)[0]
        if not len(columns) or (character != "?" and np.array_equal(image, missing)):
            return None
        right = max(size // 2 + round(font.getlength(character, "L" if smooth else "1")), columns[-1] + 1)
        return image[rows[0] - headroom(cap):rows[-1] + 1 + headroom(cap), min(size // 2, columns[0]):right].copy()

    return Typeface(cap, draw, digits_only)


@functools.cache
def files(pattern: str) -> list[pathlib.Path]:
    too_thin = ("Thin", "Hair", "ExtraL")
    found = [path for path in sorted(FONTS.glob(pattern)) if not any(weight in path.name for weight in too_thin)]
    if not found:
        raise SystemExit(f"no font matches {FONTS / pattern}; install the packages in {HERE / 'packages.txt'}")
    return found


@functools.cache
def bitmap_faces() -> list[Typeface]:
    faces = [load(files(pattern)[0], size, False) for pattern, size in PIXEL_FONTS.items()]
    for path in (path for pattern in BITMAP_FONTS for path in files(pattern)):
        for size in range(5, 33):
            try:
                faces.append(load(path, size, False))
                break
            except OSError:  # A bitmap font opens at its own size only.
                continue
    return faces


@functools.cache
def matrix_shapes(cap: int) -> dict[str, list[Pixels]]:
    def shape(columns: str) -> Pixels:
        dots = np.unpackbits(np.frombuffer(bytes.fromhex(columns), np.uint8)[None], axis=0, bitorder="little")
        return np.pad(dots * np.uint8(255), ((headroom(cap), cap + headroom(cap) - 8), (0, 1)))

    table = (HERE / ("matrix_glyphs.txt" if cap == 7 else "small_glyphs.txt")).read_text()
    return {row[0]: [shape(columns) for columns in row[1:]] for row in map(str.split, table.splitlines()[1:])}


def matrix_face(rng: random.Random, cap: int = 7) -> Typeface:
    variety = rng.choice([0, 0.3, 1, 1])

    def draw(character: str) -> Optional[Pixels]:
        shapes = matrix_shapes(cap).get(character)
        return None if shapes is None else rng.choice(shapes) if rng.random() < variety else shapes[0]

    return Typeface(cap, draw)


def squared(glyph: Pixels) -> Pixels:
    """Fills the dot that rounds each outer corner."""
    rows, columns = np.nonzero(glyph)
    square = glyph.copy()
    if rows.max() - rows.min() >= 4 and columns.max() - columns.min() >= 3:
        for y, down in ((rows.min(), 1), (rows.max(), -1)):
            for x, across in ((columns.min(), 1), (columns.max(), -1)):
                square[y, x] |= glyph[y + down, x] & glyph[y, x + across] & glyph[y, x + 2 * across]
    return square


def block_face(rng: random.Random) -> Typeface:
    """Hand-made heavy, wide, tall and square faces: a small matrix with its stems and bars drawn out."""
    plain = matrix_face(rng, rng.choice([5, 7, 7]))
    stem, bar = rng.choice([(1, 1), (2, 1), (2, 1), (2, 2), (3, 1), (3, 2), (3, 3), (4, 3)])
    inner = rng.randint(1, stem + 1) if plain.cap == 5 else rng.choice([1, 1, 2])
    between = rng.randint(1, bar + 1) * (2 if plain.cap == 5 and bar > 1 else 1)
    heights = [bar if row in (0, plain.cap // 2, plain.cap - 1) else between for row in range(plain.cap)]
    cap, corners, gap = sum(heights), rng.random() < 0.4, rng.randint(1, stem)

    def draw(character: str) -> Optional[Pixels]:
        glyph = plain.glyph(character)
        if glyph is None:
            return None
        glyph = trimmed(squared(glyph) if corners and character not in "BDS" else glyph)
        widths = [stem if run >= 3 or glyph.shape[1] <= 3 else inner
                  for run in (glyph[1:] & glyph[:-1] > 0).sum(0) + 1]
        if glyph.shape[1] > 4:
            widths[0] = widths[-2] = max(widths[0], widths[-2])
        room = headroom(plain.cap)
        glyph = glyph.repeat([bar] * room + heights + [bar] * room, 0).repeat(widths[:-1] + [gap], 1)
        return np.pad(glyph, ((cap, cap), (0, 0)))[cap + room * bar - headroom(cap):][:cap + 2 * headroom(cap)]

    return Typeface(cap, draw)


def bitmap_face(rng: random.Random) -> Typeface:
    faces = bitmap_faces()
    face = rng.choices(faces, [3 if face.cap <= 7 else 1 for face in faces])[0]
    if rng.random() < 0.7:
        return face
    # Borrowing letters from faces of the same height makes typefaces that nobody has published.
    donors = [face] + rng.choices([other for other in faces if other.cap == face.cap], k=2)
    return restyled(Typeface(face.cap, lambda character: rng.choice(donors).glyph(character)), trimmed)


def outline_face(rng: random.Random, smooth: bool) -> Typeface:
    paths = files(rng.choice(OUTLINE_FONTS))
    path = rng.choices(paths, [1 if "Ital" in path.name or "Obl" in path.name else 8 for path in paths])[0]
    thin = "Light" in path.name or "FreeMono" in path.name
    sizes = [20, 26] if thin else [13, 16, 20, 26] if smooth else [10, 11, 12, 14, 16, 20]
    return load(path, rng.choice(sizes), smooth)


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


def any_face(rng: random.Random, colour: bool) -> Typeface:
    """A typeface that a colour or a monochrome graphic display might use."""
    kind = rng.choices(["matrix", "small", "block", "bitmap", "sharp", "smooth"],
                       [12, 0, 4, 20, 22, 42] if colour else [27, 4, 12, 41, 16, 0])[0]
    if kind == "block":
        return block_face(rng)
    if kind in ("sharp", "smooth"):
        return outline_face(rng, kind == "smooth")
    face = bitmap_face(rng) if kind == "bitmap" else matrix_face(rng, 5 if kind == "small" else 7)
    if rng.random() < 0.25:
        face = restyled(face, trimmed)
    if rng.random() < (0.25 if kind == "matrix" else 0.12) and face.cap >= 7:
        face = restyled(face, rng.choice([emboldened, lambda glyph: emboldened(widened(glyph))]))
    if rng.random() < 0.12 and face.cap <= 8:
        face = magnified(face, *rng.choice([(1, 2), (1, 2), (2, 1), (2, 2), (2, 3)]))
    return face


def segment_face(rng: random.Random) -> Typeface:
    return load(rng.choice(files("truetype/dseg/DSEG7*")), rng.choice([16, 22]), False)


@functools.cache
def icon(number: int, size: int) -> Pixels:
    font = ImageFont.truetype(str(files("opentype/font-awesome/*")[0]), size)
    image = Image.new("L", (math.ceil(1.2 * size), size))
    ImageDraw.Draw(image).text((0, size // 2), chr(0xF000 + number), 255, font, anchor="lm")
    return np.asarray(image)
