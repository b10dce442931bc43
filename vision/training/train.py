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

# For each model: its layers, its lessons, and the shape of an input.
MODELS = {"line_finder": (networks.LineFinder, lessons.finder_losses, (1, 3, 96, 160)),
          "line_reader": (networks.line_reader, lessons.reader_losses, (1, 1, 32, 128))}


def rate_at(step: int, steps: int, peak: float) -> float:
    """Warms up, and falls steadily to nothing."""
    return peak * min(step / 200, (steps + 1 - step) / steps)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", choices=MODELS)
    parser.add_argument("folder", type=pathlib.Path, help="keeps the corpus and receives the model")
    parser.add_argument("--start", type=pathlib.Path, help="an ONNX file to go on from, in place of random weights")
    parser.add_argument("--parts", type=int, default=28, help=f"of {corpus.PHOTOS_PER_PART} photographs each")
    parser.add_argument("--steps", type=int, default=10000, help="over which the learning rate falls to nothing")
    parser.add_argument("--stop", type=int, help="the last step to take, if not all")
    parser.add_argument("--rate", type=float, default=8e-4, help="the highest learning rate")
    parser.add_argument("--seed", type=int, default=1, help="for the order and distortion of the examples")
    options = parser.parse_args()
    build, losses, shape = MODELS[options.model]
    last_step = options.stop or options.steps
    options.folder.mkdir(parents=True, exist_ok=True)
    cv2.setNumThreads(0)
    torch.set_num_threads(1)
    torch.manual_seed(1)
    network = build()
    if options.start:
        networks.load_weights(network, options.start)
    for kernel in (weight for weight in network.parameters() if weight.dim() == 4):
        kernel.data = kernel.data.contiguous(memory_format=torch.channels_last)
    optimizer = Optimizer(network)

    def model(pictures: torch.Tensor) -> torch.Tensor:
        with autocast():  # Twice as fast on processors with bfloat16.
            scores: torch.Tensor = network(pictures.permute(0, 3, 1, 2))
        return scores.float()

    total = 0.0
    course = losses(random.Random(options.seed), model, corpus.parts(options.folder, options.parts))
    for step, loss in enumerate(course, 1):
        optimizer.step(loss, rate_at(step, options.steps, options.rate))
        total += loss.item()
        if step % 500 == 0:
            print(f"step {step}: loss {total / 500:.4f} after {time.process_time():.0f} s", flush=True)
            total = 0
        if step % 2000 == 0 or step == last_step:
            file = options.folder / f"{options.model}.onnx"
            torch.onnx.export(network, torch.zeros(shape), str(file), opset_version=11)
        if step == last_step:
            break


if __name__ == "__main__":
    main()
