"""How pictures are prepared for the models. line_finder.cpp and line_picture.cpp do the same when reading."""
import cv2
import numpy as np

from camera import Floats
from glyphs import Pixels

LINE_HEIGHT = 32
CAP_HEIGHT = 18


def finder_input(picture: Pixels) -> Floats:
    """Local detail, at even contrast."""
    colour = picture.astype(np.float32)
    detail = colour - cv2.blur(colour, (31, 31))
    energy = cv2.blur(cv2.transform(detail * detail, np.full((1, 3), 1 / 3)), (31, 31))
    even: Floats = cv2.divide(detail, cv2.merge([cv2.sqrt(cv2.max(energy, 0)) + 6] * 3))
    return even


def line_input(picture: Pixels) -> Floats:
    """Grey along the colour axis of greatest contrast, with the strokes positive, at even contrast."""
    colour = picture.astype(np.float32)
    detail = colour - cv2.blur(colour, (49, 25))
    band = detail[7:-7].reshape(-1, 3)
    grey = cv2.transform(detail, cv2.eigen(band.T @ band)[2][:1])
    band = grey[7:-7] - grey[7:-7].mean()
    if (band * band * band).sum() < 0:
        grey = -grey
    energy = (grey[7:-7] ** 2).mean(0, keepdims=True)
    even: Floats = grey / (np.sqrt(cv2.blur(energy, (49, 1)).clip(0)) + 0.5 * np.sqrt(energy.mean()) + 1)
    return even
