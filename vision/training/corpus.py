"""Makes the synthetic photographs and lines that both models learn from. A part depends only on its number."""
import dataclasses
import pathlib
import pickle
import random
from typing import Iterator

import cv2
import numpy as np

from camera import Floats, log_uniform, photograph
from glyphs import Pixels
from inputs import CAP_HEIGHT, LINE_HEIGHT, line_input
from screens import Screen, Span

PHOTOS_PER_PART = 2000
FIRST_PART = 100  # Past the seeds of the first stage.
GREY_PER_UNIT = 48  # Lines are kept as bytes, with zero at 128.
WIDEST_LINE = 448


@dataclasses.dataclass
class Part:
    photos: list[tuple[bytes, list[Floats]]]  # Each JPEG with the corners of its texts.
    lines: list[tuple[Pixels, str]]


def corners(homography: Floats, left: float, top: float, right: float, bottom: float) -> Floats:
    box = np.array([[[left, top], [right, top], [right, bottom], [left, bottom]]], np.float32)
    quad: Floats = cv2.perspectiveTransform(box, homography)[0]
    return quad


def runs(rng: random.Random, row: list[Span]) -> Iterator[tuple[Span, float, float]]:
    """Neighbours of one height as one span, with the free room to its left and right. The finder takes some
    graphics for text, so the reader must learn to see nothing in them."""
    joined: list[Span] = []
    for span in (span for span in row if span.text or rng.random() < 0.6):
        if joined and joined[-1].cap == span.cap and span.left - joined[-1].right < span.cap * rng.uniform(1, 3):
            text = f"{joined[-1].text} {span.text}".strip()
            joined[-1] = dataclasses.replace(joined[-1], text=text, right=span.right)
        else:
            joined.append(span)
    for index, span in enumerate(joined):
        yield (span, span.left - joined[index - 1].right if index else np.inf,
               joined[index + 1].left - span.right if index + 1 < len(joined) else np.inf)


def cut_line(rng: random.Random, picture: Pixels, homography: Floats, span: Span, room: tuple[float, float]) -> Pixels:
    """The span as the line finder might frame it, errors included."""
    before, after = (min(free * 0.7, span.cap * rng.uniform(0.2, 1.5)) for free in room)
    reach = span.cap * LINE_HEIGHT / CAP_HEIGHT / 2 * np.exp(rng.gauss(0, 0.08))
    middle = span.baseline - span.cap * (0.5 + rng.gauss(0, 0.05))
    quad = corners(homography, span.left - before, middle - reach, span.right + after, middle + reach)
    along, down = quad[1] - quad[0], quad[3] - quad[0]
    quad[[0, 3]] += down * rng.gauss(0, 0.02)
    quad[[1, 2]] += down * rng.gauss(0, 0.02)
    height = float(np.hypot(*down))
    quad += np.outer([1, 1, -1, -1], along / np.hypot(*along)) * height * rng.gauss(0, 0.03)
    width = max(16, round(np.hypot(*along) / height * LINE_HEIGHT * log_uniform(rng, 0.88, 1.15)))
    zoom = 1 if height < 1.25 * LINE_HEIGHT else 2
    upright = np.array([[0, 0], [width, 0], [width, LINE_HEIGHT], [0, LINE_HEIGHT]], np.float32) * zoom
    line = cv2.warpPerspective(picture, cv2.getPerspectiveTransform(quad - 0.5, upright - 0.5),
                               (width * zoom, LINE_HEIGHT * zoom), borderMode=cv2.BORDER_REPLICATE)
    line = cv2.resize(line, (width, LINE_HEIGHT), interpolation=cv2.INTER_AREA)
    return (line_input(line) * GREY_PER_UNIT + 128.5).clip(0, 255).astype(np.uint8)


def make_part(number: int) -> Part:
    rng = random.Random(number)
    cv2.setRNGSeed(number + 1)
    part = Part([], [])
    for _ in range(PHOTOS_PER_PART):
        screen = Screen(rng)
        jpeg, homography = photograph(rng, screen)
        part.photos.append((jpeg, [corners(homography, span.left, span.baseline - span.cap, span.right, span.baseline)
                                   for row in screen.rows for span in row if span.text]))
        picture = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)
        for span, before, after in (run for row in screen.rows for run in runs(rng, row)):
            line = cut_line(rng, picture, homography, span, (before, after))
            line = line if span.text else line[:, :WIDEST_LINE // 4].copy()
            if 5 * len(span.text) <= line.shape[1] <= WIDEST_LINE:
                part.lines.append((line, span.text))
    return part


def parts(folder: pathlib.Path, count: int) -> Iterator[Part]:
    """The first parts, made now unless the folder has them."""
    for number in range(FIRST_PART, FIRST_PART + count):
        file = folder / f"part-{number}.pickle"
        if not file.exists():
            file.write_bytes(pickle.dumps(make_part(number)))
        yield pickle.loads(file.read_bytes())
