"""For each model, an endless run of batches from the corpus, as the loss on each."""
import math
import random
from typing import Callable, Iterable, Iterator

import cv2
import numpy as np
import torch
from torch.nn import functional

from camera import Floats, log_uniform
from corpus import GREY_PER_UNIT, Part
from glyphs import ALPHABET
from inputs import LINE_HEIGHT, finder_input

Model = Callable[[torch.Tensor], torch.Tensor]
CELL = 4
CROP = (160, 96)


def smeared(rng: random.Random, line: Floats) -> Floats:
    """Often past reading, so that the model learns to be unsure of such lines."""
    blurred: Floats = cv2.blur(line, (rng.choice([1, 3, 5, 7, 9, 11]), rng.choice([1, 3, 5, 7, 9])))
    return blurred * float(line.std() / (blurred.std() + 0.01))


def reader_losses(rng: random.Random, model: Model, parts: Iterable[Part]) -> Iterator[torch.Tensor]:
    """Lines of a like width share a batch. Few batch shapes keep oneDNN's kernels cached."""
    lines = [line for part in parts for line in part.lines if all(letter in ALPHABET for letter in line[1])]
    waiting: dict[int, list[tuple[Floats, str]]] = {}
    while True:
        rng.shuffle(lines)
        for picture, text in lines:
            stretch, tall = log_uniform(rng, 0.87, 1.15), rng.uniform(0.95, 1.05)
            width = 32 * max(1, round(picture.shape[1] * stretch / 32 + 0.2))
            stretch = min(stretch, width / picture.shape[1])
            move = np.array([[stretch, 0, rng.uniform(0, width - picture.shape[1] * stretch)],
                             [0, tall, (1 - tall) * LINE_HEIGHT / 2 + rng.uniform(-0.7, 0.7)]])
            moved = cv2.warpAffine((picture.astype(np.float32) - 128) / GREY_PER_UNIT, move, (width, LINE_HEIGHT),
                                   flags=rng.choice([cv2.INTER_LINEAR, cv2.INTER_NEAREST]))
            if rng.random() < 0.02:
                moved = smeared(rng, moved)
            batch = waiting.setdefault(width, [])
            batch.append((moved * (rng.uniform(0.8, 1.2) * (-1 if rng.random() < 0.04 else 1)), text))
            if len(batch) * width < 6000:
                continue
            scores = model(torch.from_numpy(np.stack([line for line, _ in batch])[..., None]))
            wanted = torch.tensor([ALPHABET.index(letter) + 1 for _, text in batch for letter in text]).long()
            steps = scores.permute(0, 2, 3, 1).reshape(len(batch), width // 2, -1).log_softmax(2)
            yield functional.ctc_loss(steps.transpose(0, 1), wanted, torch.full((len(batch),), width // 2),
                                      torch.tensor([len(text) for _, text in batch]),
                                      reduction="sum", zero_infinity=True) / 360
            batch.clear()


def finder_targets(quads: list[Floats]) -> Floats:
    """The three outputs for each cell, and whether the last two matter there."""
    ys, xs = (np.mgrid[:CROP[1] // CELL, :CROP[0] // CELL].astype(np.float32) + 0.5) * CELL
    targets = np.zeros((4, *xs.shape), np.float32)
    for quad in quads:
        (x0, y0), (x1, y1) = ((quad[0] + quad[3]) / 2).tolist(), ((quad[1] + quad[2]) / 2).tolist()
        if x1 <= max(x0, 0) or x0 > CROP[0] or max(y0, y1) < -8 or min(y0, y1) > CROP[1] + 8:
            continue
        along = (xs - x0) / (x1 - x0)
        below = y0 + along * (y1 - y0) - ys
        first, last = math.dist(quad[0], quad[3]), math.dist(quad[1], quad[2])
        cap = first + along.clip(0, 1) * (last - first)
        inside = (np.minimum(xs - x0, x1 - xs) / CELL + 1).clip(0, 1)
        core = inside * ((np.maximum(0.22 * cap, 2.2) - abs(below)) / 2 + 0.5).clip(0, 1)
        near = core > targets[0]
        targets[:, near] = np.stack([core, below / CELL, np.log(cap / 16), core > 0.2])[:, near]
    return targets


def finder_example(rng: random.Random, jpeg: bytes, quads: list[Floats]) -> tuple[Floats, Floats]:
    photo = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)
    cap = math.dist(quads[0][0], quads[0][3]) if quads else 16
    scale = min(3, (log_uniform(rng, 7, 26) if rng.random() < 0.85 else log_uniform(rng, 20, 44)) / cap)
    method = cv2.INTER_AREA if scale < 0.7 else cv2.INTER_LINEAR
    photo = cv2.resize(photo, None, fx=scale, fy=scale, interpolation=method)
    left, top = (rng.randint(0, max(0, have - want)) for have, want in zip(photo.shape[1::-1], CROP))
    seen = finder_input(photo[top:top + CROP[1], left:left + CROP[0]])
    seen = cv2.copyMakeBorder(seen, 0, CROP[1] - seen.shape[0], 0, CROP[0] - seen.shape[1], cv2.BORDER_CONSTANT)
    return seen, finder_targets([quad * scale - np.array([left, top], np.float32) for quad in quads])


def finder_losses(rng: random.Random, model: Model, parts: Iterable[Part]) -> Iterator[torch.Tensor]:
    photos = [photo for part in parts for photo in part.photos]
    while True:
        examples = [finder_example(rng, *rng.choice(photos)) for _ in range(16)]
        found = model(torch.from_numpy(np.stack([picture for picture, _ in examples])))
        wanted = torch.from_numpy(np.stack([targets for _, targets in examples]))
        misses = (found[:, 1] - wanted[:, 1]).abs() / wanted[:, 2].exp() + 3 * (found[:, 2] - wanted[:, 2]).abs()
        yield (4 * functional.binary_cross_entropy_with_logits(found[:, 0], wanted[:, 0])
               + 0.6 * (misses * wanted[:, 3]).sum() / (wanted[:, 3].sum() + 1))
