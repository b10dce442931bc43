"""Momentum with orthogonalized updates (Muon) for the inner convolutions, and AdamW for the other weights."""
import math

import torch

MOMENTUM = 0.92
DECAY = 0.06
USUAL_WEIGHT = 0.07  # Layers differ in the size of their weights, and take steps in proportion.


def orthogonalized(update: torch.Tensor) -> torch.Tensor:
    """Drives all singular values towards 1 by Newton-Schulz iteration."""
    matrix: torch.Tensor = (update / (update.square().sum().sqrt() + 1e-9)).bfloat16()
    for _ in range(4):
        gram = matrix @ matrix.T
        matrix = 3.4445 * matrix + (2.0315 * gram @ gram - 4.775 * gram) @ matrix
    return matrix.float()


class Optimizer:
    def __init__(self, network: torch.nn.Module) -> None:
        self.weights = list(network.parameters())
        kernels = [weight for weight in self.weights if weight.dim() == 4][1:-1]
        self.momenta = {kernel: torch.zeros_like(kernel) for kernel in kernels}
        self.sizes = {kernel: float(kernel.std()) / USUAL_WEIGHT for kernel in kernels}
        self.adam = torch.optim.AdamW([weight for weight in self.weights if weight not in self.momenta],
                                      betas=(0.9, 0.98), weight_decay=0.01)

    def step(self, loss: torch.Tensor, rate: float) -> None:
        torch.autograd.backward(loss)
        self.adam.param_groups[0]["lr"] = rate
        self.adam.step()
        for kernel, momentum in self.momenta.items():
            assert kernel.grad is not None
            momentum.mul_(MOMENTUM).add_(kernel.grad)
            update = kernel.grad.add(momentum, alpha=MOMENTUM).permute(0, 2, 3, 1)
            rows = orthogonalized(update.flatten(1))
            length = 0.2 * rate * self.sizes[kernel] * math.sqrt(max(rows.shape))
            kernel.data.mul_(1 - rate * DECAY).sub_(rows.view(update.shape).permute(0, 3, 1, 2), alpha=length)
        for weight in self.weights:
            weight.grad = None
