"""What a display shows, dot for dot: text, icons, frames, buttons, inverted rows and graphs."""
import dataclasses
import random

import cv2
import numpy as np

import texts
import typefaces
from glyphs import Pixels, Typeface, headroom, magnified
from symbols import cell_bar, pattern, symbol

Colour = tuple[int, int, int]
# Ink and ground, blue first.
MONOCHROME: list[tuple[Colour, Colour]] = [
    ((255, 235, 215), (235, 60, 30)), ((255, 240, 200), (255, 140, 10)), ((30, 50, 30), (50, 200, 150)),
    ((50, 45, 40), (160, 180, 165)), ((70, 30, 20), (250, 220, 200)), ((255, 250, 240), (12, 8, 8)),
    ((255, 220, 70), (20, 8, 4)), ((20, 30, 60), (30, 150, 250)), ((60, 60, 60), (130, 145, 140)),
    ((70, 5, 10), (240, 30, 25)), ((255, 245, 90), (255, 200, 5)), ((255, 250, 240), (12, 8, 8))]


@dataclasses.dataclass
class Span:
    """From the top of the capitals to the baseline. With no text it marks a graphic."""
    text: str
    left: int
    right: int
    baseline: int
    cap: int


def contrasting(rng: random.Random, ground: Colour) -> Colour:
    while True:
        grey = rng.choice([0, 255, 255, rng.randrange(256)])
        plain = rng.random() < 0.5
        blue, green, red = [grey if plain else rng.choice([0, 255, rng.randrange(256)]) for _ in "bgr"]
        if abs(0.15 * (blue - ground[0]) + 0.55 * (green - ground[1]) + 0.3 * (red - ground[2])) > 65:
            return blue, green, red


def set_text(face: Typeface, text: str, space: int, tracking: int, room: int) -> tuple[str, Pixels]:
    """As much of the text as the face has and the room takes, and its picture."""
    height = face.cap + 2 * headroom(face.cap)
    kept, parts = "", [np.zeros((height, 0), np.uint8)]
    for character in text:
        glyph = np.zeros((height, space), np.uint8) if character == " " else face.glyph(character)
        if glyph is None or (character == " " and not kept):
            continue
        room -= glyph.shape[1] + tracking
        if room < 0:
            break
        kept += character
        parts += [glyph, np.zeros((height, tracking), np.uint8)]
    return " ".join(kept.split()), np.hstack(parts)


class Screen:
    def __init__(self, rng: random.Random) -> None:
        self.rng = rng
        self.kind = rng.choices(["character", "graphic", "colour"], [14, 54, 32])[0]
        self.ink, self.ground = rng.choice(MONOCHROME)
        if self.kind == "colour" or rng.random() < 0.15:
            self.ground = rng.choice([(8, 8, 8), (240, 240, 240), contrasting(rng, (128, 128, 128))])
            self.ink = contrasting(rng, self.ground)
        self.face = typefaces.matrix_face(rng) if self.kind == "character" else self.other_face()
        self.rows: list[list[Span]] = []
        cap = self.face.cap
        self.width = 6 * rng.choice([8, 16, 16, 20]) if self.kind == "character" else int(cap * rng.uniform(8, 22))
        self.height = 9 * rng.choice([2, 4]) if self.kind == "character" else int(cap * rng.uniform(4.5, 10))
        self.dots: Pixels = np.empty((self.height, self.width, 3), np.uint8)
        self.box(0, 0, self.width, self.height, self.ground, -1)
        if self.kind == "character":
            self.fill_cells()
        elif rng.random() < 0.06:
            self.fill_keys()
        else:
            self.fill_rows()

    def other_face(self) -> Typeface:
        return typefaces.any_face(self.rng, self.kind == "colour")

    def pen(self, ground: Colour) -> Colour:
        if self.kind == "colour" and (ground != self.ground or self.rng.random() < 0.3):
            return contrasting(self.rng, ground)
        return self.ink if ground == self.ground else self.ground

    def box(self, left: int, top: int, right: int, bottom: int, colour: Colour, thickness: int) -> None:
        cv2.rectangle(self.dots, (left, top), (right, bottom), colour, thickness)

    def stamp(self, mask: Pixels, left: int, top: int, colour: Colour) -> None:
        mask = mask[max(0, -top):max(0, self.height - top), max(0, -left):max(0, self.width - left)]
        area = self.dots[max(0, top):max(0, top) + mask.shape[0], max(0, left):max(0, left) + mask.shape[1]]
        area[:] = area + (np.array(colour, np.float32) - area) * (mask[..., None] * np.float32(1 / 255))

    def fill_cells(self) -> None:
        rng, cells = self.rng, self.width // 6
        faint = np.full((8, 5), rng.choice([0, 10, 25, 45, 70, 100]), np.uint8)
        self.stamp(np.tile(np.pad(faint, ((0, 1), (0, 1))), (self.height // 9, cells)), 0, 0, self.ink)
        for top in range(0, self.height, 9):
            row, cell = [], rng.choice([0, 0, 0, 1, 2, 4])
            while cell < cells and rng.random() < 0.95:
                if rng.random() < 0.12:
                    count = rng.choice([1, 1, rng.randint(1, cells - cell)])
                    self.stamp(cell_bar(rng, count), 6 * cell, top, self.ink)
                    row.append(Span("", 6 * cell, 6 * (cell + count), top + 7, 7))
                    cell += count + rng.randint(0, 1)
                    continue
                text = texts.line(rng, min(cells - cell, rng.randint(4, 24)))
                text, mask = set_text(self.face, text, 6, 0, self.width)
                row += self.write(text, mask, 6 * cell, top + 7, 7, self.ink)
                cell += mask.shape[1] // 6 + rng.randint(2, 7)
            self.rows.append(row)

    def button(self, left: int, top: int, right: int, bottom: int, ground: Colour) -> Colour:
        """Filled or outlined, square or rounded. Returns the colour of its face."""
        rng, colour = self.rng, self.pen(ground)
        cut = min(rng.choice([0, 0, 1, 2, 4]), (bottom - top) // 4)
        outline = np.array([[left + cut, top], [right - cut, top], [right, top + cut], [right, bottom - cut],
                            [right - cut, bottom], [left + cut, bottom], [left, bottom - cut], [left, top + cut]])
        if rng.random() < 0.4:
            cv2.polylines(self.dots, [outline], True, colour)
            return ground
        if self.kind == "colour" and rng.random() < 0.5:
            colour = (rng.randrange(256), rng.randrange(256), rng.randrange(256))
        cv2.fillConvexPoly(self.dots, outline, colour)
        return colour

    def fill_keys(self) -> None:
        """A keypad of digits and short labels."""
        rng, cap = self.rng, self.face.cap
        wide, high, gap = int(cap * rng.uniform(2.2, 6)), int(cap * rng.uniform(1.7, 3.2)), rng.randint(2, cap)
        for top in range(2, self.height - high, high + gap):
            row = []
            for left in range(2, self.width - wide, wide + gap):
                text, mask = self.phrase(self.face, wide - 3, rng.choice([0, 0, 0, 1, 3, 6]))
                face = self.button(left, top, left + wide, top + high, self.ground)
                row += self.write(text, mask, left + (wide - mask.shape[1]) // 2 + 1, top + (high + cap + 1) // 2, cap,
                                  self.pen(face))
            self.rows.append(row)

    def write(self, text: str, mask: Pixels, left: int, baseline: int, cap: int, colour: Colour) -> list[Span]:
        if not mask.any():
            return []
        self.stamp(mask, left, baseline - cap - headroom(cap), colour)
        columns = np.nonzero(mask.max(0))[0]
        return [Span(text, left + int(columns[0]), left + int(columns[-1]) + 1, baseline, cap)]

    def graphic(self, left: int, top: int, right: int, bottom: int) -> Span:
        rng, colour = self.rng, self.pen(self.ground)
        width, height = right - left, bottom - top
        kind = rng.randrange(8)
        if kind == 0:
            self.box(left, top, right, bottom, colour, 1)
            inset = rng.choice([0, 2])
            self.box(left + inset, top + inset, rng.randint(left + inset, right), bottom - inset, colour, -1)
        elif kind == 1:
            points = [[x, rng.randint(top, bottom)] for x in range(left, right, rng.randint(2, 12))]
            cv2.polylines(self.dots, [np.array(points)], False, colour)
        elif kind == 2:
            step, level = rng.randint(2, 7), rng.random() < 0.4
            for x in range(left, right - step, step):
                self.box(x, top if level else rng.randint(top, bottom), x + step - 2, bottom, colour, -1)
        elif kind == 3:
            centre = ((left + right) // 2, (top + bottom) // 2)
            cv2.ellipse(self.dots, centre, (min(width // 2, height * rng.randint(1, 3) // 2), height // 2), 0, 0,
                        rng.choice([360, -180]), colour)
            cv2.line(self.dots, centre, (centre[0] + rng.randint(-height, height) // 2, top), colour)
        elif kind == 4:
            self.stamp(pattern(rng, height, width), left, top, colour)
        else:
            size = min(height, width, 48)
            for x in range(left, right - size + 1, int(size * rng.uniform(1.3, 3))):
                self.stamp(symbol(rng, size, size), x, top, colour)
        return Span("", left, right, bottom, height)

    def fill_rows(self) -> None:
        rng, second = self.rng, self.other_face()
        if rng.random() < 0.16:
            second = typefaces.segment_face(rng)
        elif second.cap * 2 <= self.face.cap or (second.cap < 9 and rng.random() < 0.3):
            second = magnified(second, 2, 2)
        left, right, top = rng.randint(0, 4), self.width - rng.randint(0, 3), rng.randint(1, 4)
        if rng.random() < 0.2:
            self.box(0, 0, self.width - 1, self.height - 1, self.pen(self.ground), 1)
            left, right, top = left + 2, right - 2, top + 1
        if rng.random() < 0.12:
            size = rng.randint(self.width // 6, self.width // 3)
            x, left, right = rng.choice([(left, left + size + 3, right), (right - size, left, right - size - 3)])
            self.graphic(x, top, x + size, min(self.height - 1, top + size))
        leading = rng.choice([0.05, 0.15, 0.15, 0.3, 0.4, 0.6, 1.0])
        while top + self.face.cap < self.height:
            face = second if rng.random() < 0.22 and top + second.cap < self.height else self.face
            if rng.random() < 0.12:
                bottom = min(self.height - 1, top + max(5, int(face.cap * rng.uniform(0.6, 2.2))))
                shown = rng.random() < 0.7 and bottom - top >= 5
                self.rows.append([self.graphic(left, top, right, bottom)] if shown else [])
                top = bottom + 3
            else:
                top = self.text_row(face, second, left, right, top) + max(1, round(face.cap * leading))

    def text_row(self, face: Typeface, second: Typeface, left: int, right: int, top: int) -> int:
        """Returns the row's bottom."""
        rng, cap = self.rng, face.cap
        style = rng.choices(["plain", "inverted", "buttons", "ruled"], [66, 13, 13, 8])[0]
        pad = 0 if style == "plain" else rng.randint(1, max(2, cap // 2))
        baseline = min(self.height - 1, top + pad + cap)
        bottom = baseline + max(pad, cap // rng.choice([4, 8, 8]))
        ground = self.pen(self.ground) if style == "inverted" else self.ground
        if style == "inverted":
            self.box(left - 1, top, right, bottom - 1, ground, -1)
        elif style == "ruled":
            self.box(left, rng.choice([bottom, top - 1]), right, bottom, self.pen(ground), 1)
        row, x = [], left + rng.choice([0, 1, pad + 1, rng.randint(0, (right - left) // 3)])
        while x < right - cap:
            if rng.random() < 0.15:
                size = max(5, cap + rng.randint(0, pad + 1))
                mask = symbol(rng, size, size + rng.choice([0, 0, size // 2, size]))
                self.stamp(mask, x, baseline - (size + cap) // 2, self.pen(ground))
                row.append(Span("", x, x + mask.shape[1], baseline, cap))
                x += mask.shape[1] + rng.randint(2, cap)
                continue
            other = self.face if face is second else second
            used = other if row and other.cap < cap and not other.digits_only and rng.random() < 0.6 else face
            if style == "plain" and 2 * used.cap + 1 <= cap + 2 and rng.random() < 0.6:  # Two small rows by a large.
                upper = self.write(*self.phrase(used, right - x, rng.randint(1, 5)), x, baseline - used.cap - 2,
                                   used.cap, self.pen(ground))
                self.rows.append(upper)
                right = min(right, x + 5 * used.cap)
                row += self.write(*self.phrase(used, right - x, rng.randint(1, 5)), x, baseline, used.cap,
                                  self.pen(ground))
                break
            text, mask = self.phrase(used, right - x, rng.choice([0, 1, 2, 5, 8] if style == "buttons" else
                                                                 [0, 1, 3, 5, 7, 10, 14, 18, 24, 24]))
            behind = ground
            if text and style == "buttons":
                behind = self.button(x - pad - 1, top - 1, x + mask.shape[1] + pad, bottom, ground)
            elif text and style == "plain" and rng.random() < 0.05:  # A highlighted word.
                behind = self.pen(ground)
                self.box(x - 1, top - 1, x + mask.shape[1] - 1, baseline + 1, behind, -1)
            row += self.write(text, mask, x, baseline, used.cap, self.pen(behind))
            if style == "ruled" and rng.random() < 0.4:  # The wall of a table's cell.
                self.box(x + mask.shape[1] + pad, top - 1, x + mask.shape[1] + pad, bottom, self.pen(ground), 1)
            x += mask.shape[1] + 2 * pad + int(cap * rng.choice([0.8, 0.8, 1.2, 2, 3, 5, 20, 20, 20]))
        self.rows.append(row)
        return bottom

    def phrase(self, face: Typeface, room: int, length: int) -> tuple[str, Pixels]:
        """With a length of 0, one digit."""
        rng = self.rng
        text = texts.line(rng, length) if length else rng.choice("0123456789")
        if face.glyph("a") is None:
            text = text.upper()
        if face.digits_only:
            text = texts.digits(rng, 1, 3) + rng.choice([":", ".", ".", ""]) + texts.digits(rng, 1, 3)
        wide, narrow = face.glyph("0"), face.glyph("i")
        assert wide is not None
        fixed = narrow is not None and narrow.shape[1] >= wide.shape[1] - 1
        space = wide.shape[1] if fixed else max(2, round(wide.shape[1] * rng.uniform(0.4, 0.8)))
        tracking = rng.choice([0] * 12 + [1, 1, 1 + face.cap // 7, 1 + face.cap // 4])
        return set_text(face, text, space + tracking, tracking, room)
