"""The typefaces that displays use."""
import functools
import pathlib
import random
from typing import Optional

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from glyphs import HERE, Pixels, Typeface, emboldened, headroom, magnified, restyled, trimmed, widened
from strokes import stroke_face

FONTS = pathlib.Path("/usr/share/fonts")
BITMAP_FONTS = """X11/misc/[4-9]x[0-9].pcf.gz X11/misc/[4-9]x[0-9][0-9].pcf.gz X11/misc/[6-9]x1[0-9]B.pcf.gz
X11/misc/10x20.pcf.gz X11/misc/cl[RB]*[0-9]x[0-9].pcf.gz X11/misc/cl[RB]*x1[0-9].pcf.gz X11/misc/spleen-[568]x*
X11/misc/ter-u1[2468]?_unicode.pcf.gz X11/misc/ter-u2[04]?_unicode.pcf.gz X11/75dpi/helv[RB][01][0-9].pcf.gz
X11/75dpi/helv[RB]24.pcf.gz X11/75dpi/lu[RB]S[01][0248].pcf.gz X11/75dpi/lut[RB]S1[024].pcf.gz
X11/75dpi/ncen[RB]1[0248].pcf.gz X11/75dpi/tim[RB]1[24].pcf.gz X11/75dpi/cour[RB]1[024].pcf.gz
X11/misc/mplus_[fhs]1[02][rb].pcf.gz X11/100dpi/ncen[RB]1[48].pcf.gz X11/100dpi/tim[RB]1[048].pcf.gz
X11/100dpi/helv[RB]1[048].pcf.gz X11/100dpi/lub[RB]1[04].pcf.gz X11/100dpi/char[RB]1[024].pcf.gz""".split()
PIXEL_FONTS = {"truetype/proggy/*": 16, "truetype/dotgothic16/*": 16}
# DejaVu Serif is left out, so that the twin's touch screen shows a typeface that the models never saw.
OUTLINE_FONTS = """truetype/dejavu/DejaVuSans*.ttf truetype/liberation2/*Sans* truetype/liberation2/*Sans*
truetype/liberation2/*Sans-[RB]* truetype/freefont/FreeSans.ttf truetype/dejavu/DejaVuSansMono*
truetype/liberation2/*Mono* truetype/liberation2/*Serif* truetype/freefont/FreeSans* truetype/freefont/FreeMono*
truetype/roboto/**/*.ttf truetype/open-sans/* truetype/lato/* opentype/inter/* truetype/hack/* fonts-go/Go-[BMR]*
truetype/inconsolata/* truetype/jetbrains-mono/* opentype/b612/* truetype/play/* opentype/jura/* truetype/oxygen/*
truetype/comfortaa/* opentype/cantarell/* truetype/crosextra/Carlito* truetype/crosextra/Caladea*
truetype/anonymous-pro/* opentype/ocr-b/OCRB.otf truetype/quicksand/* opentype/league-spartan/*
opentype/comic-neue/* **/RobotoSlab* truetype/charis/* truetype/vollkorn/* truetype/paratype/PT[FZ]*
truetype/paratype/PT[CMNS]* truetype/freefont/FreeSerif* opentype/league-mono/* opentype/millimetre/*.otf
truetype/manrope/* opentype/cabin/* truetype/dejavu/DejaVuSansCondensed*""".split()


@functools.cache
def load(path: pathlib.Path, size: int, smooth: bool) -> Typeface:
    font = ImageFont.truetype(str(path), size, layout_engine=ImageFont.Layout.BASIC)

    def render(character: str) -> Pixels:
        image = Image.new("L", (3 * size, 4 * size))
        pen = ImageDraw.Draw(image)
        pen.fontmode = "L" if smooth else "1"
        pen.text((size // 2, 2 * size), character, 255, font, anchor="ls")
        return np.asarray(image)

    digits_only = "DSEG7" in path.name
    rows = np.nonzero(render("8" if digits_only else "H").max(1) > 100)[0]
    cap = int(rows[-1] + 1 - rows[0])
    missing = render("\u0e01")

    def draw(character: str) -> Optional[Pixels]:
        image = render(character)
        kept = image[rows[0] - headroom(cap):rows[-1] + 1 + headroom(cap)]
        columns = np.nonzero(kept.max(0) > 60)[0]
        if not len(columns) or (character != "?" and np.array_equal(image, missing)):
            return None
        right = max(size // 2 + round(font.getlength(character, "L" if smooth else "1")), columns[-1] + 1)
        return kept[:, min(size // 2, columns[0]):right].copy()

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


@functools.cache
def computer_faces() -> list[Typeface]:
    """The fonts of early computers, which many display libraries copy. Each is sharp at one size."""
    def sharp_size(path: pathlib.Path) -> int:
        def grey_share(size: int) -> float:
            mask = np.array(ImageFont.truetype(str(path), size).getmask("Ag2"))
            return float(((mask > 40) & (mask < 215)).mean())
        return min([8, 9, 14, 16], key=grey_share)

    return [load(path, sharp_size(path), False) for path in files("pc/Px_*.ttf") if "-2" not in path.name]


def bitmap_face(rng: random.Random, faces: list[Typeface]) -> Typeface:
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


def any_face(rng: random.Random, colour: bool) -> Typeface:
    """A typeface that a colour or a monochrome graphic display might use."""
    kind = rng.choices(["matrix", "small", "block", "bitmap", "sharp", "smooth", "stroke", "computer"],
                       [9, 0, 2, 13, 20, 43, 6, 7] if colour else [21, 4, 6, 26, 13, 0, 19, 11])[0]
    if kind == "stroke":
        return stroke_face(rng)
    if kind == "block":
        return block_face(rng)
    if kind in ("sharp", "smooth"):
        return outline_face(rng, kind == "smooth")
    if kind in ("bitmap", "computer"):
        face = bitmap_face(rng, bitmap_faces() if kind == "bitmap" else computer_faces())
    else:
        face = matrix_face(rng, 5 if kind == "small" else 7)
    if rng.random() < 0.25:
        face = restyled(face, trimmed)
    if rng.random() < (0.25 if kind == "matrix" else 0.12) and face.cap >= 7 and kind != "computer":
        face = restyled(face, rng.choice([emboldened, lambda glyph: emboldened(widened(glyph))]))
    if rng.random() < 0.12 and face.cap <= 8:
        face = magnified(face, *rng.choice([(1, 2), (1, 2), (2, 1), (2, 2), (2, 3)]))
    return face


def segment_face(rng: random.Random) -> Typeface:
    return load(rng.choice(files("truetype/dseg/DSEG7[CM]*")), rng.choice([14, 16, 22]), False)
