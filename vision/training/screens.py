"""What a display shows, dot for dot: text, icons, frames, buttons, inverted rows and graphs."""
import dataclasses
import random

import cv2
import numpy as np

import texts
import typefaces
from typefaces import Pixels, Typeface

Colour = tuple[int, int, int]
# Ink and ground, blue first.
MONOCHROME: list[tuple[Colour, Colour]] = [
    ((255, 235, 215), (235, 60, 30)), ((255, 240, 200), (255, 140, 10)), ((30, 50, 30), (50, 200, 150)),
    ((50, 45, 40), (160, 180, 165)), ((70, 30, 20), (250, 220, 200)), ((255, 250, 240), (12, 8, 8)),
    ((255, 220, 70), (20, 8, 4)), ((20, 30, 60), (30, 150, 250)), ((60, 60, 60), (130, 145, 140))]
ICONS = [number for number in range(0xB0) if number % 16 != 15 and not 0x31 <= number <= 0x35
         and number not in (0x0D, 0x67, 0x68, 0x69, 0x53, 0x54, 0x9A)]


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
    height = face.cap + 2 * typefaces.headroom(face.cap)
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
        self.kind = rng.choices(["character", "graphic", "colour"], [17, 50, 33])[0]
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
                    symbol = np.pad(self.symbol(8, 5), ((0, 0), (0, 1)))
                    self.stamp(np.tile(symbol, count), 6 * cell, top, self.ink)
                    row.append(Span("", 6 * cell, 6 * (cell + count), top + 7, 7))
                    cell += count + rng.randint(0, 1)
                    continue
                text = texts.line(rng, min(cells - cell, rng.randint(4, 24)))
                text, mask = set_text(self.face, text, 6, 0, self.width)
                row += self.write(text, mask, 6 * cell, top + 7, 7, self.ink)
                cell += mask.shape[1] // 6 + rng.randint(2, 7)
            self.rows.append(row)

    def write(self, text: str, mask: Pixels, left: int, baseline: int, cap: int, colour: Colour) -> list[Span]:
        if not text:
            return []
        self.stamp(mask, left, baseline - cap - typefaces.headroom(cap), colour)
        columns = np.nonzero(mask.max(0))[0]
        return [Span(text, left + int(columns[0]), left + int(columns[-1]) + 1, baseline, cap)]

    def symbol(self, height: int, width: int) -> Pixels:
        """A block, pointer, battery, signal gauge, disc or pictogram."""
        rng, mask = self.rng, np.zeros((height, width), np.uint8)
        kind = rng.randrange(10 if height >= 9 and width >= height else 6)
        if kind == 0:
            mask[rng.choice([0, 0, rng.randrange(height)]):] = 255
        elif kind == 1:
            half = (height - 1) // 2
            cv2.fillConvexPoly(mask, np.array([[0, 0], [min(width - 1, half), half], [0, 2 * half]]), 255)
        elif kind == 2:
            cv2.rectangle(mask, (0, 1), (width - 1, height - 1), 255, 1)
            mask[0, width // 3:-(width // 3 or 1)] = mask[rng.randint(1, height - 2):] = 255
        elif kind == 3:
            for x in range(0, width, 2):
                mask[height - 1 - x * height // width:, x] = 255
        elif kind == 4:
            cv2.circle(mask, (width // 2, height // 2), max(2, min(width, height) // rng.choice([2, 3])), 255, -1)
        elif kind == 5:
            dots = np.array([[255 * (rng.random() < 0.6) for _ in range(width)] for _ in range(height)], np.uint8)
            mask = np.where(np.arange(width) < width / 2, dots, dots[:, ::-1])
        else:
            mask = typefaces.icon(rng.choice(ICONS), height)
            mask = mask if self.kind == "colour" else np.where(mask > 110, 255, 0).astype(np.uint8)
        return mask[:, ::rng.choice([1, 1, -1])]

    def graphic(self, left: int, top: int, right: int, bottom: int) -> Span:
        rng, colour = self.rng, self.pen(self.ground)
        width, height = right - left, bottom - top
        kind = rng.randrange(6)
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
        else:
            size = min(height, width, 48)
            for x in range(left, right - size + 1, int(size * rng.uniform(1.3, 3))):
                self.stamp(self.symbol(size, size), x, top, colour)
        return Span("", left, right, bottom, height)

    def fill_rows(self) -> None:
        rng, second = self.rng, self.other_face()
        if rng.random() < 0.12:
            second = typefaces.segment_face(rng)
        elif second.cap * 2 <= self.face.cap or (second.cap < 9 and rng.random() < 0.3):
            second = typefaces.magnified(second, 2, 2)
        left, right, top = rng.randint(0, 4), self.width - rng.randint(0, 3), rng.randint(1, 4)
        if rng.random() < 0.2:
            self.box(0, 0, self.width - 1, self.height - 1, self.pen(self.ground), 1)
            left, right, top = left + 2, right - 2, top + 1
        if rng.random() < 0.12:
            size = rng.randint(self.width // 6, self.width // 3)
            x, left, right = rng.choice([(left, left + size + 3, right), (right - size, left, right - size - 3)])
            self.graphic(x, top, x + size, min(self.height - 1, top + size))
        leading = rng.choice([0.15, 0.15, 0.3, 0.4, 0.6, 1.0])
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
        style = rng.choices(["plain", "inverted", "buttons", "ruled"], [64, 13, 15, 8])[0]
        pad = 0 if style == "plain" else rng.randint(1, max(2, cap // 2))
        baseline = min(self.height - 1, top + pad + cap)
        bottom = baseline + max(pad, cap // rng.choice([4, 8]))
        ground = self.pen(self.ground) if style == "inverted" else self.ground
        if style == "inverted":
            self.box(left - 1, top, right, bottom - 1, ground, -1)
        elif style == "ruled":
            self.box(left, rng.choice([bottom, top - 1]), right, bottom, self.pen(ground), 1)
        row, x = [], left + rng.choice([0, 1, pad + 1, rng.randint(0, (right - left) // 3)])
        while x < right - cap:
            if rng.random() < 0.12:
                size = max(5, cap + rng.randint(0, pad + 1))
                mask = self.symbol(size, size + rng.choice([0, 0, size // 2]))
                self.stamp(mask, x, baseline - (size + cap) // 2, self.pen(ground))
                row.append(Span("", x, x + mask.shape[1], baseline, cap))
                x += mask.shape[1] + rng.randint(2, cap)
                continue
            used = second if row and second.cap < cap and not second.digits_only and rng.random() < 0.5 else face
            text, mask = self.phrase(used, right - x, rng.choice([1, 2, 5, 8] if style == "buttons" else
                                                                 [1, 4, 7, 10, 14, 18, 24, 24]))
            behind = ground
            if text and style == "buttons":
                filled = rng.random() < 0.5
                behind = self.pen(ground) if filled else ground
                self.box(x - pad - 1, top - 1, x + mask.shape[1] + pad, bottom, behind if filled else self.pen(ground),
                         -1 if filled else 1)
            row += self.write(text, mask, x, baseline, used.cap, self.pen(behind))
            if style == "ruled" and rng.random() < 0.4:  # The wall of a table's cell.
                self.box(x + mask.shape[1] + pad, top - 1, x + mask.shape[1] + pad, bottom, self.pen(ground), 1)
            x += mask.shape[1] + 2 * pad + int(cap * rng.choice([0.8, 1.2, 2, 3, 5, 20, 20, 20]))
        self.rows.append(row)
        return bottom

    def phrase(self, face: Typeface, room: int, length: int) -> tuple[str, Pixels]:
        rng = self.rng
        text = texts.line(rng, length)
        if face.glyph("a") is None:
            text = text.upper()
        if face.digits_only:
            text = texts.digits(rng, 1, 3) + rng.choice(":.") + texts.digits(rng, 1, 2)
        wide, narrow = face.glyph("0"), face.glyph("i")
        assert wide is not None
        fixed = narrow is not None and narrow.shape[1] >= wide.shape[1] - 1
        space = wide.shape[1] if fixed else max(2, round(wide.shape[1] * rng.uniform(0.4, 0.8)))
        return set_text(face, text, space, rng.choice([0] * 8 + [1, 1 + face.cap // 7]), room)
