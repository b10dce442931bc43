"""What displays show that is not text: icons, gauges and patterns, as masks."""
import functools
import math
import random

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from glyphs import Pixels
from typefaces import files

# Of Font Awesome, without those that look like letters or punctuation.
ICONS = [number for number in [*range(0xB0), *range(0xC0, 0xCB), 0xE7, 0xF3, 0x185, 0x186, 0x1EB, 0x293, 0x2C9]
         if number % 16 != 15 and not 0x31 <= number <= 0x35
         and number not in (0x0D, 0x10, 0x67, 0x68, 0x69, 0x53, 0x54, 0x9A)]


@functools.cache
def icon(number: int, size: int) -> Pixels:
    font = ImageFont.truetype(str(files("opentype/font-awesome/*")[0]), size)
    image = Image.new("L", (math.ceil(1.2 * size), size))
    ImageDraw.Draw(image).text((0, size // 2), chr(0xF000 + number), 255, font, anchor="lm")
    return np.asarray(image)


def battery(rng: random.Random, height: int, width: int) -> Pixels:
    """Lying, with its charge as a block or as bars."""
    mask = np.zeros((height, width), np.uint8)
    cv2.rectangle(mask, (0, 0), (width - 2, height - 1), 255, 1)
    mask[height // 3:height - height // 3, -1] = 255
    inset, step = rng.choice([1, 2, 2]), rng.choice([1, 2, 3, 4])
    for x in range(inset, rng.randint(width // 3, width - 1 - inset), step):
        mask[inset:-inset, x:min(x + max(1, step - 1), width - 1 - inset)] = 255
    return mask


def doodle(rng: random.Random, height: int, width: int) -> Pixels:
    """Symmetric dots, as in a home-made icon."""
    share = rng.uniform(0.45, 0.8)
    dots = np.array([[255 * (rng.random() < share) for _ in range(width)] for _ in range(height)], np.uint8)
    mirrored: Pixels = np.where(np.arange(width) < width / 2, dots, dots[:, ::-1])
    return mirrored


def pictogram(rng: random.Random, height: int) -> Pixels:
    """Plain, or cut out of a tile."""
    tiled = height >= 9 and rng.random() < 0.3
    mask = icon(rng.choice(ICONS), height - 2 * tiled)
    if height < 14 or rng.random() < 0.5:
        mask = np.where(mask > 110, 255, 0).astype(np.uint8)
    return np.invert(np.pad(mask, 1)) if tiled else mask


def symbol(rng: random.Random, height: int, width: int) -> Pixels:
    """A block, pointer, battery, signal gauge, disc, tick box or pictogram."""
    mask = np.zeros((height, width), np.uint8)
    kind = rng.randrange(15 if height >= 7 and width >= height else 6)
    if kind == 0:
        mask[rng.choice([0, 0, rng.randrange(height - 2)]):] = 255
    elif kind == 1:
        half = (height - 1) // 2
        cv2.fillConvexPoly(mask, np.array([[0, 0], [min(width - 1, half), half], [0, 2 * half]]), 255)
        mask = mask.T[::rng.choice([1, -1])] if width == height and rng.random() < 0.5 else mask
    elif kind == 2:
        cv2.rectangle(mask, (0, 1), (width - 1, height - 1), 255, 1)
        mask[0, width // 3:-(width // 3 or 1)] = mask[rng.randint(1, height - 2):] = 255
    elif kind == 3:
        step = rng.choice([2, 3]) if width > 8 else 2
        for x in range(0, width, step):
            mask[height - 1 - x * height // width:, x:x + step - 1] = 255
    elif kind == 4:
        cv2.circle(mask, (width // 2, height // 2), max(2, min(width, height) // rng.choice([2, 3])), 255, -1)
    elif kind == 5:
        mask = doodle(rng, height, width)
    elif kind <= 7:
        mask = battery(rng, height, max(width, height * 3 // 2))
    elif kind == 8:  # Set well apart, since it is much like a square 0.
        box = np.pad(np.zeros((height - 2, height - 2), np.uint8), 1, constant_values=255)
        box[2:-2, 2:-2] = rng.choice([0, 255])
        mask = np.pad(box, ((0, 0), (height // 2, height // 2)))
    else:
        mask = pictogram(rng, height)
    return mask[:, ::rng.choice([1, 1, -1])]


def cell_bar(rng: random.Random, cells: int) -> Pixels:
    """User-defined characters side by side on a character LCD: icons, or a progress bar."""
    kind = rng.randrange(3) if cells > 2 else 0
    if kind == 0:
        return np.hstack([np.pad(symbol(rng, 8, 5), ((0, 0), (0, 1))) for _ in range(cells)])
    if kind == 1:
        return np.tile(np.pad(symbol(rng, 8, 5), ((0, 0), (0, 1))), cells)
    mask = np.pad(np.zeros((6, 6 * cells - 3), np.uint8), 1, constant_values=255)
    inset = rng.choice([1, 2])
    mask[inset:-inset, inset:rng.randrange(6 * cells)] = 255
    mask[:, 5::6] = 0
    mask[[0, 0, -1, -1], [0, -1, 0, -1]] = rng.choice([0, 255])
    return mask


def pattern(rng: random.Random, height: int, width: int) -> Pixels:
    """Hatching, a grid of dots, or the noise of a dithered picture or a QR code."""
    if rng.random() < 0.3:
        size = rng.randint(1, 3)
        return doodle(rng, height // size + 1, width // size + 1).repeat(size, 0).repeat(size, 1)[:height, :width]
    ys, xs = np.mgrid[:height, :width]
    step = rng.randint(2, 8)
    lit = rng.choice([(xs % step == 0) & (ys % step == 0), (xs + ys) % step == 0, (xs + ys // 3) % 2 == 0,
                      (xs % (step + 2) == 0) | (ys % (step + 2) == 0)])
    mask: Pixels = lit.astype(np.uint8) * 255
    return mask
