"""Typefaces such as people draw dot by dot: skeletons of any proportions, traced with a square pen."""
import functools
import random
from typing import Optional

import cv2
import numpy as np

from glyphs import HERE, Pixels, Typeface, headroom, trimmed

Point = tuple[float, float]
BROAD_LETTERS = "MWmw"


@functools.cache
def skeletons() -> dict[str, list[str]]:
    return {row[0]: row[1:] for row in map(str.split, (HERE / "stroke_glyphs.txt").read_text().splitlines()[1:])}


def rounded(before: Point, corner: Point, after: Point, radius: float) -> list[Point]:
    def towards(end: Point) -> Point:
        share = min(0.5, radius / max(1e-6, abs(end[0] - corner[0]), abs(end[1] - corner[1])))
        return corner[0] + (end[0] - corner[0]) * share, corner[1] + (end[1] - corner[1]) * share

    first, last = towards(before), towards(after)
    bend = ((first[0] + last[0]) / 4 + corner[0] / 2, (first[1] + last[1]) / 4 + corner[1] / 2)
    return [first, bend, last] if radius > 2 else [first, last]


def stroke_face(rng: random.Random) -> Typeface:
    cap = rng.choice([5, 6, 7, 7, 7, 8, 9, 10, 12, 14, 16, 20])
    bar = rng.randint(1, max(1, (cap + 1) * 2 // 9))
    stem = bar + rng.choice([0, 0, 1]) + (cap >= 12 and rng.random() < 0.2)
    across = max(stem + 1, round(cap * rng.choice([0.4, 0.55, 0.7, 0.7, 0.85, 1.1])) - stem)
    down, radius = cap - bar, rng.choice([0, 1, 1, 1 + cap // 9, 1 + cap // 5])
    small = round(cap * rng.uniform(0.2, 0.33))
    levels = {"t": 0, "u": round(down / 4.5), "x": small, "m": down // 2, "n": (small + down) // 2,
              "l": down - round(down / 4.2), "b": down, "d": down + max(1, cap // 4)}
    has_small_letters = down - small >= 2 * bar + 2 and small > bar and across > stem + 1
    gap, fixed = rng.randint(1, stem + 1), rng.random() < 0.5

    def draw(character: str) -> Optional[Pixels]:
        if character not in skeletons() or (character.islower() and not has_small_letters):
            return None
        width = max(across, 2 * stem + 2) if character in BROAD_LETTERS else across
        width = max(width, stem + 3) if character in "NKXQV" else width
        glyph = np.zeros((cap + 2 * headroom(cap), width + stem + gap), np.uint8)
        shapes = skeletons()[character]
        if levels["m"] - levels["u"] <= bar:  # Hooks would close the openings that tell 9 from 8.
            shapes = [shape for shape in shapes if not set(shape) & set("ul")] or shapes
        for stroke in rng.choice(shapes).split("/"):
            path = [(round(int(x) * width / 4), levels[y.lower()]) for x, y in zip(stroke[::2], stroke[1::2])]
            points = [point for i, y in enumerate(stroke[1::2])
                      for point in (rounded(path[i - 1], path[i], path[i + 1], radius) if y.isupper() else [path[i]])]
            cv2.polylines(glyph, [np.rint(points).astype(np.int32) + [0, headroom(cap)]], False, 255)
        glyph = cv2.dilate(glyph, np.ones((bar, stem), np.uint8), anchor=(stem - 1, bar - 1))
        return glyph if fixed else np.pad(trimmed(glyph), ((0, 0), (0, gap - 1)))

    return Typeface(cap, draw)
