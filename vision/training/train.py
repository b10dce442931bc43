#!/usr/bin/python3
"""Trains one of the two models from a seed, on one core, and writes it as ONNX."""
import argparse
import pathlib
import random
import time

import cv2
import torch
from torch.cpu.amp.autocast_mode import autocast

import corpus
import lessons
import networks
from optimizer import Optimizer

# For each model: its layers, its lessons, the shape of an input, parts of the corpus, and steps.
RECIPES = {"line_finder": (networks.LineFinder, lessons.finder_losses, (1, 3, 96, 160), 28, 9000),
           "line_reader": (networks.line_reader, lessons.reader_losses, (1, 1, 32, 128), 28, 28000)}
PEAK_RATE = 3e-3


def rate_at(step: int, steps: int) -> float:
    """Warms up, holds, and falls to nothing over the second half."""
    return PEAK_RATE * min(step / 200, 1, 2 * (steps + 1 - step) / steps)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", choices=RECIPES)
    parser.add_argument("folder", type=pathlib.Path, help="keeps the corpus and receives the model")
    parser.add_argument("--parts", type=int, help=f"of {corpus.PHOTOS_PER_PART} photographs each")
    parser.add_argument("--steps", type=int)
    options = parser.parse_args()
    build, losses, shape, parts, steps = RECIPES[options.model]
    steps = options.steps or steps
    options.folder.mkdir(parents=True, exist_ok=True)
    cv2.setNumThreads(0)
    torch.set_num_threads(1)
    torch.manual_seed(1)
    network = build()
    for kernel in (weight for weight in network.parameters() if weight.dim() == 4):
        kernel.data = kernel.data.contiguous(memory_format=torch.channels_last)
    optimizer = Optimizer(network)

    def model(pictures: torch.Tensor) -> torch.Tensor:
        with autocast():  # Twice as fast on processors with bfloat16.
            scores: torch.Tensor = network(pictures.permute(0, 3, 1, 2))
        return scores.float()

    total = 0.0
    course = losses(random.Random(1), model, corpus.parts(options.folder, options.parts or parts))
    for step, loss in enumerate(course, 1):
        optimizer.step(loss, rate_at(step, steps))
        total += loss.item()
        if step % 500 == 0:
            print(f"step {step}: loss {total / 500:.4f} after {time.process_time():.0f} s", flush=True)
            total = 0
        if step % 2000 == 0 or step == steps:
            file = options.folder / f"{options.model}.onnx"
            torch.onnx.export(network, torch.zeros(shape), str(file), opset_version=11)
        if step == steps:
            break


if __name__ == "__main__":
    main()
