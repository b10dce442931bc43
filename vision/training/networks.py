"""The two models. They use only layers that OpenCV 4.6 runs."""
import pathlib

import cv2
import torch
from torch import nn

from glyphs import ALPHABET

Pair = tuple[int, int]


def layer(inputs: int, outputs: int, kernel: Pair = (3, 3), stride: Pair = (1, 1), spread: int = 1) -> nn.Sequential:
    padding = ((kernel[0] - 1) // 2, (kernel[1] - 1) // 2 * spread)
    return nn.Sequential(nn.Conv2d(inputs, outputs, kernel, stride, padding, (1, spread)), nn.ReLU(inplace=True))


class Residual(nn.Module):
    def __init__(self, inner: nn.Module) -> None:
        super().__init__()
        self.inner = inner

    def forward(self, features: torch.Tensor) -> torch.Tensor:
        return torch.add(features, self.inner(features))


def line_reader() -> nn.Module:
    """From a line 32 pixels high to scores for no character and for each in the alphabet. Each column
    of 4 pixels has two such sets, which leaves room for narrow letters like those in "fill"."""
    return nn.Sequential(
        layer(1, 16, (4, 4), (2, 2)), layer(16, 32), layer(32, 64, stride=(2, 2)), Residual(layer(64, 64)),
        layer(64, 96, stride=(2, 1)), nn.Conv2d(96, 192, (4, 1)), nn.ReLU(),
        *(Residual(layer(192, 192, (1, 3), spread=spread)) for spread in (1, 2, 4, 1)),
        nn.Conv2d(192, 2 * (len(ALPHABET) + 1), 1))


class LineFinder(nn.Module):
    """For each cell of 4 by 4 pixels: whether a line's middle runs through it, how far below the cell's centre
    that is, and the logarithm of the height of the line's capitals."""

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(layer(3, 16, (4, 4), (2, 2)), layer(16, 32, stride=(2, 2)), layer(32, 32))
        self.middle = nn.Sequential(layer(32, 48, stride=(2, 2)), Residual(layer(48, 48)))
        self.coarse = nn.Sequential(layer(48, 64, stride=(2, 2)), Residual(layer(64, 64)),
                                    Residual(layer(64, 64, spread=2)), layer(64, 48, (1, 1)),
                                    nn.Upsample(scale_factor=2))
        self.rise = nn.Sequential(layer(48, 32), nn.Upsample(scale_factor=2))
        self.head = nn.Sequential(layer(32, 32), nn.Conv2d(32, 3, 1))

    def forward(self, picture: torch.Tensor) -> torch.Tensor:
        fine = self.fine(picture)
        middle = self.middle(fine)
        cells: torch.Tensor = self.head(fine + self.rise(middle + self.coarse(middle)))
        return cells


def load_weights(network: nn.Module, file: pathlib.Path) -> None:
    """From an ONNX file with the same convolutions in the same order."""
    stored = cv2.dnn.readNetFromONNX(str(file))
    steps = (stored.getLayer(stored.getLayerId(name)) for name in stored.getLayerNames())
    blobs = [blob for step in steps if step.type == "Convolution" for blob in step.blobs]
    for weight, blob in zip(network.parameters(), blobs, strict=True):
        weight.data = torch.from_numpy(blob.copy()).view(weight.shape)
