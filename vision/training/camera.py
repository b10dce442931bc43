"""Photographs a screen: dot gaps, a bezel, tilt, uneven light, glare, bloom, blur, clipping, noise and JPEG."""
import math
import random

import cv2
import numpy as np
import numpy.typing as npt

from glyphs import Pixels
from screens import Screen

Floats = npt.NDArray[np.float32]


def log_uniform(rng: random.Random, low: float, high: float) -> float:
    return math.exp(rng.uniform(math.log(low), math.log(high)))


def any_colour(rng: random.Random) -> list[float]:
    level = rng.choice([15, 30, 60, 120, 220])
    return [level * rng.uniform(0.6, 1.15) for _ in "bgr"]


def panel(rng: random.Random, screen: Screen, zoom: int, scale: float) -> Pixels:
    """Each dot as `zoom` pixels square, with a gap around it."""
    lit: Pixels = cv2.resize(screen.dots, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_NEAREST)
    if zoom > 1 and rng.random() < 0.8:
        strength = min(1.0, rng.uniform(0.1, 0.42) * zoom) * (0.5 if scale < 2 else 1)
        gap = np.array((0, 0, 0) if screen.kind == "colour" else screen.ground) * strength
        blend = np.column_stack([np.eye(3) * (1 - strength), gap])
        lit[::zoom] = cv2.transform(lit[::zoom], blend)
        if rng.random() < 0.85:
            lit[:, ::zoom] = cv2.transform(lit[:, ::zoom], blend)
    if screen.kind != "colour" and rng.random() < 0.25:  # A reflective LCD's dots cast shadows.
        shadow = np.roll(lit, (rng.randint(1, max(1, zoom * 2 // 3)), rng.randint(-zoom, zoom) // 2), (0, 1))
        share = rng.uniform(0.1, 0.3)
        lit = cv2.addWeighted(lit, 1 - share, shadow, share, 0)
    return lit


def surroundings(rng: random.Random, width: int, height: int) -> Pixels:
    picture = np.empty((height, width, 3), np.uint8)
    cv2.rectangle(picture, (0, 0), (width, height), any_colour(rng), -1)
    for _ in range(rng.choice([0, 2, 6])):
        x, y = rng.choice([(rng.randrange(width), rng.choice([4, height - 4])),
                           (rng.choice([4, width - 4]), rng.randrange(height))])
        colour, size = any_colour(rng), rng.randint(2, 12)
        if rng.random() < 0.5:
            cv2.line(picture, (x, y), (rng.randrange(width), y + rng.randint(-30, 30)), colour, size // 2)
        else:  # Pins, screws and solder pads.
            thickness = rng.choice([-1, 2])
            for pin in range(rng.choice([1, 1, 12])):
                cv2.circle(picture, (x + 3 * size * pin, y), size, colour, thickness)
    return picture


def smooth_field(rng: random.Random, width: int, height: int, low: float, high: float, power: float) -> Floats:
    columns, rows = rng.randint(2, 7), rng.randint(2, 4)
    knots = np.array([low + (high - low) * rng.random() ** power for _ in range(columns * rows)], np.float32)
    field: Floats = cv2.resize(knots.reshape(rows, columns), (width, height), interpolation=cv2.INTER_CUBIC)
    return field


def expose(rng: random.Random, picture: Pixels, stroke_px: float, dark: bool) -> Pixels:
    height, width = picture.shape[:2]
    light = picture.astype(np.float32)
    linear = rng.random() < 0.35  # A lens blurs light before the sensor's curve bends it, which swells bright strokes.
    if linear:
        light *= light * np.float32(1 / 255)
    if rng.random() < 0.4:
        halo = cv2.blur(light, (int(stroke_px * rng.uniform(2, 6)) | 1,) * 2)
        light = cv2.addWeighted(light, rng.uniform(0.8, 1.3), halo, rng.uniform(0.1, 0.5), 0)
    light = cv2.GaussianBlur(light, (0, 0), max(0.3, stroke_px * rng.uniform(0.05, rng.choice([0.3, 0.3, 0.62]))),
                             sigmaY=max(0.3, stroke_px * rng.uniform(0.05, rng.choice([0.3, 0.5]))))
    if dark and rng.random() < 0.25:  # Exposed for the black ground, lit strokes swell and run together.
        light *= np.float32(log_uniform(rng, 1.3, 2.8))
    if linear:
        light = cv2.sqrt(light * np.float32(255))
    if rng.random() < 0.2:
        light = cv2.addWeighted(light, 1.8, cv2.blur(light, (5, 5)), -0.8, 0)
    gain = rng.choice([1, 1, log_uniform(rng, 0.3, 1.6 if dark else 1.2)])
    shade = smooth_field(rng, width, height, gain * rng.uniform(0.5, 1), gain * 1.15, 1)
    glare = smooth_field(rng, width, height, rng.uniform(0, 30), rng.choice([30, 30, 60, 130]), 4)
    if rng.random() < 0.12:
        corners = np.array([[rng.randint(-width, 2 * width), rng.randint(-height, 2 * height)] for _ in range(3)])
        glare += cv2.blur(cv2.fillConvexPoly(np.zeros_like(glare), corners, rng.uniform(15, 70)), (7, 7))
    for _ in range(rng.choice([0] * 7 + [4])):  # Lamps at the edge of an LCD.
        spot = cv2.circle(np.zeros_like(glare), (rng.choice([0, width]), rng.randrange(height)), height // 10, 200, -1)
        glare += cv2.blur(spot, (height // 5 + 1,) * 2)
    for _ in range(rng.choice([0] * 5 + [6, 25])):  # Dust and scratches.
        x, y, reach = rng.randrange(width), rng.randrange(height), rng.choice([1, 1, 1, 30])
        cv2.line(glare, (x, y), (x + rng.randint(-reach, reach), y + rng.randint(-reach, reach)),
                 float(glare[y, x]) + rng.uniform(-25, 60))
    contrast = abs(float(cv2.meanStdDev(light)[1].max())) * gain
    grain = np.empty_like(glare)
    cv2.randn(grain, 0, min(12, contrast * log_uniform(rng, 0.02, 0.25)))
    light = cv2.add(cv2.multiply(light, cv2.merge([shade] * 3)), cv2.merge([glare + grain] * 3))
    exposed: Pixels = cv2.convertScaleAbs(cv2.max(light, (0, 0, 0, 0)))
    return exposed


def photograph(rng: random.Random, screen: Screen) -> tuple[bytes, Floats]:
    """A JPEG, and the homography from the screen's dots to its pixels."""
    cap = min([span.cap for row in screen.rows for span in row if span.text] + [screen.face.cap])
    scale = max(log_uniform(rng, 10, 30) / cap, 1.7 if cap <= 7 else 1.0)
    scale = min(scale, math.sqrt(90000 / (screen.width * screen.height)))
    size = np.array([screen.width * rng.choice([1, log_uniform(rng, 0.62, 1.35)]), screen.height]) * scale
    angle = rng.gauss(0, rng.choice([0.01, 0.03, 0.06, 0.14]))
    turn = np.array([[math.cos(angle), math.sin(angle)], [rng.gauss(0, 0.04) - math.sin(angle), math.cos(angle)]])
    square = np.array([[0, 0], [1, 0], [1, 1], [0, 1]], np.float32)
    corners = (square * size) @ turn + [[rng.gauss(0, 0.02 * size.min()) for _ in "xy"] for _ in range(4)]
    margins = [rng.choice([1, 0.5 * cap * scale, 2 * cap * scale]) * rng.uniform(0.5, 1) for _ in range(4)]
    corners += margins[:2] - corners.min(0)
    width, height = (corners.max(0) + margins[2:]).astype(int).tolist()
    homography = cv2.getPerspectiveTransform(square * np.array([screen.width, screen.height], np.float32),
                                             corners.astype(np.float32))
    picture = surroundings(rng, width, height)
    rim = rng.choice([0, 0.3, 1.2]) * cap * rng.random()
    for grown, colour in ((rim + rng.uniform(0, cap), any_colour(rng)), (rim, list(screen.ground))):
        outline = square * [screen.width + 2 * grown, screen.height + 2 * grown] - grown
        cv2.fillConvexPoly(picture, cv2.perspectiveTransform(outline[None], homography).astype(np.int32), colour)
    zoom = max(1, min(5, round(scale + 0.3)))
    to_dots = np.array([[1 / zoom, 0, 0.5 / zoom], [0, 1 / zoom, 0.5 / zoom], [0, 0, 1]])
    centred = np.array([[1, 0, -0.5], [0, 1, -0.5], [0, 0, 1]]) @ homography @ to_dots
    cv2.warpPerspective(panel(rng, screen, zoom, scale), centred, (width, height), picture, cv2.INTER_LINEAR,
                        cv2.BORDER_TRANSPARENT)
    picture = expose(rng, picture, scale * max(1, cap / 9), max(screen.ground) < 60)
    return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, rng.randint(45, 95)])[1].tobytes(), homography
