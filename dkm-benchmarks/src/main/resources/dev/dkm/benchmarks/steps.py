"""Times a DKM's training step and prediction in PyTorch, and prints examples a second.

The workloads are those of `benchmark speed`, which runs it; docs/mathematics.md has the
equations. A step includes Adam's update, also for `pooled`, where dkm's has the dearer
Muon. The best of five is reported.
"""

import argparse
import json
import resource
import time
from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

ROWS = 50_000
DRAWS = 16


class Blocks(NamedTuple):
    """ii is [M, M], ti is [..., M] and t is [..., 1]."""

    ii: Tensor
    ti: Tensor
    t: Tensor


def rbf(xy: Tensor, xx: Tensor, yy: Tensor) -> Tensor:
    return (xy - xx / 2 - yy / 2).clamp(max=0).exp()


def normalised_gaussian(xy: Tensor, xx: Tensor, yy: Tensor) -> Tensor:
    norm = xx.clamp(min=1e-12).sqrt() * yy.clamp(min=1e-12).sqrt()
    return norm * (xy / norm - 1).exp()


def slide(image: Tensor, filters: Tensor, diagonal: Tensor, stride: int) -> list[Tensor]:
    """The cross block's correlation, and the diagonal's window mean."""
    size = filters.shape[1]
    image, filters, diagonal = (a.permute(0, 3, 1, 2) for a in (image, filters, diagonal))
    ti = functional.conv2d(image, filters, None, stride, size // 2)
    t = functional.avg_pool2d(diagonal, size, stride, size // 2, count_include_pad=False)
    return [a.permute(0, 2, 3, 1) for a in (ti, t)]


def whiten(k: Blocks) -> tuple[Tensor, Tensor, Tensor]:
    """The factor of ii, the whitened cross block and the variance that it leaves."""
    chol = torch.linalg.cholesky(k.ii.double())
    inverse = torch.linalg.solve_triangular(chol, torch.eye(len(chol)).double(), upper=False)
    z = k.ti @ inverse.T.to(k.ti.dtype)
    return chol.to(z.dtype), z, (k.t - z.square().sum(-1, keepdim=True)).clamp(min=0)


class Kernel(nn.Module):
    def __init__(self, formula: Callable[[Tensor, Tensor, Tensor], Tensor]) -> None:
        super().__init__()
        self.formula = formula
        self.log_variance = nn.Parameter(torch.zeros(()))

    def forward(self, g: Blocks) -> Blocks:
        own, variance = g.ii.diagonal(), self.log_variance.exp()
        ii = self.formula(g.ii, own[:, None], own) + 1e-4 * torch.eye(len(own))
        t = self.formula(g.t, g.t, g.t) + 1e-4
        return Blocks(variance * ii, variance * self.formula(g.ti, g.t, own), variance * t)


class Gram(nn.Module):
    def __init__(self, count: int) -> None:
        super().__init__()
        self.free = nn.Parameter(torch.zeros(count, count))

    def root(self) -> Tensor:
        below = self.free.tril(-1) * len(self.free) ** -0.5
        return below + torch.diag_embed(self.free.diagonal().exp())

    def divergence(self) -> Tensor:
        return (self.root().square().sum() - len(self.free)) / 2 - self.free.trace()

    def forward(self, k: Blocks) -> Blocks:
        chol, z, rest = whiten(k)
        w = self.root()
        u, factor = z @ w, chol @ w
        return Blocks(factor @ factor.T, u @ factor.T, rest + u.square().sum(-1, keepdim=True))


class Conv(nn.Module):
    def __init__(self, below: int, count: int, size: int, stride: int) -> None:
        super().__init__()
        self.mixing = nn.Parameter(torch.randn(count, size, size, below))
        self.stride = stride

    def forward(self, k: Blocks) -> Blocks:
        c, taps = self.mixing * len(k.ii) ** -0.5, self.mixing.shape[1] ** 2
        ii = (c @ k.ii).flatten(1) @ c.flatten(1).T / taps
        return Blocks(ii, *slide(k.ti, c / taps, k.t, self.stride))


class Normalise(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.log_scales = nn.Parameter(torch.zeros(2))

    def forward(self, g: Blocks) -> Blocks:
        a = self.log_scales[0].exp() * g.ii.diagonal().mean().rsqrt()
        b = self.log_scales[1].exp() * (g.t.mean().rsqrt() if self.training else 1)
        return Blocks(g.ii * a**2, g.ti * (a * b), g.t * b**2)


class Skip(nn.Module):
    def __init__(self, branch: list[nn.Module], shortcut: list[nn.Module]) -> None:
        super().__init__()
        self.branch, self.shortcut = nn.Sequential(*branch), nn.Sequential(*shortcut)

    def forward(self, g: Blocks) -> Blocks:
        return Blocks(*((a + b) / 2 for a, b in zip(self.branch(g), self.shortcut(g), strict=True)))


class MeanPool(nn.Module):
    def forward(self, g: Blocks) -> Blocks:
        return Blocks(g.ii, g.ti.mean((1, 2)), g.t.mean((1, 2)))


class PatchInput(nn.Module):
    def __init__(self, count: int) -> None:
        super().__init__()
        self.patches = nn.Parameter(torch.randn(count, 3, 3, 3))

    def forward(self, x: Tensor) -> Blocks:
        flat, energy = self.patches.flatten(1), x.square().mean(-1, keepdim=True)
        return Blocks(flat @ flat.T / 27, *slide(x, self.patches / 27, energy, 1))


class DenseInput(nn.Module):
    def __init__(self, count: int, columns: int) -> None:
        super().__init__()
        self.inducing = nn.Parameter(torch.randn(count, columns))
        self.log_scales = nn.Parameter(torch.zeros(columns))

    def forward(self, x: Tensor) -> Blocks:
        scales = self.log_scales.exp() * x.shape[1] ** -0.5
        x, z = x * scales, self.inducing * scales
        return Blocks(z @ z.T, x @ z.T, x.square().sum(1, keepdim=True))


class Output(Gram):
    def __init__(self, count: int, outputs: int) -> None:
        super().__init__(count)
        self.mean = nn.Parameter(torch.zeros(count, outputs))

    def divergence(self) -> Tensor:
        return self.mean.shape[1] * super().divergence() + self.mean.square().sum() / 2

    def forward(self, k: Blocks) -> tuple[Tensor, Tensor]:
        _, z, rest = whiten(k)
        return z @ self.mean, rest + (z @ self.root()).square().sum(1, keepdim=True)


def unit(below: int, count: int, stride: int) -> list[nn.Module]:
    return [Kernel(normalised_gaussian), Conv(below, count, 3, stride), Gram(count), Normalise()]


def resnet20(scale: int) -> nn.Sequential:
    below = 16 * scale
    layers = [PatchInput(below), *unit(below, below, 1)]
    for block in range(9):
        count, opens = 16 * scale << block // 3, block % 3 == 0
        branch = unit(below, count, 2 if opens else 1) + unit(count, count, 1)
        layers.append(Skip(branch, [Conv(below, count, 1, 2), Normalise()] if opens else []))
        below = count
    top = [MeanPool(), Kernel(normalised_gaussian), Normalise(), Output(below, 10)]
    return nn.Sequential(*layers, *top)


class WhitenedPatches(nn.Module):
    """Each of 12 fixed axes of a 2 by 2 patch, with both signs."""

    def __init__(self) -> None:
        super().__init__()
        self.signs = torch.cat([torch.eye(12), -torch.eye(12)])
        self.filters = (self.signs @ torch.randn(12, 12) / 12**0.5).view(24, 3, 2, 2)

    def forward(self, x: Tensor) -> Blocks:
        padded = functional.pad(x.permute(0, 3, 1, 2), (0, 1, 0, 1), "replicate")
        ti = functional.conv2d(padded, self.filters).permute(0, 2, 3, 1)
        return Blocks(self.signs @ self.signs.T, ti, ti.square().sum(-1, keepdim=True) / 2 + 1)


def normalised_quadratic(xy: Tensor, xx: Tensor, yy: Tensor) -> Tensor:
    cosine = xy * xx.clamp(min=1e-12).rsqrt() * yy.clamp(min=1e-12).rsqrt()
    return xy * (0.7 * cosine.clamp(-1, 1) + 0.3)


class MaxPool(nn.Module):
    def forward(self, g: Blocks) -> Blocks:
        ti, t = (functional.max_pool2d(a.permute(0, 3, 1, 2), 2) for a in (g.ti, g.t))
        return Blocks(g.ii, ti.permute(0, 2, 3, 1), t.permute(0, 2, 3, 1))


class Standardised(Gram):
    """A Gram layer on standardised points of the inducing span, which it whitens only once."""

    def __init__(self, count: int) -> None:
        super().__init__(count)
        self.norm = nn.BatchNorm1d(count)

    def forward(self, k: Blocks) -> Blocks:
        chol = torch.linalg.cholesky(k.ii.double())
        inverse = torch.linalg.solve_triangular(chol, torch.eye(len(chol)).double(), upper=False)
        z = self.norm(k.ti.reshape(-1, len(chol)) @ inverse.T.float()).view(k.ti.shape)
        w = self.root()
        u, factor = z @ w, chol.float() @ w
        return Blocks(factor @ factor.T, u @ factor.T, u.square().sum(-1, keepdim=True))


def pooled() -> nn.Sequential:
    layers: list[nn.Module] = [WhitenedPatches()]
    below = 24
    for count, pools in [(32, True), (128, True), (128, False), (128, True), (128, False)]:
        layers += [Kernel(normalised_quadratic), Conv(below, count, 3, 1)]
        layers += [MaxPool()] * pools + [Standardised(count)]
        below = count
    return nn.Sequential(*layers, Kernel(normalised_quadratic), MeanPool(), Output(below, 10))


def dense(count: int) -> nn.Sequential:
    body = [Kernel(rbf), Gram(count), Kernel(rbf), Gram(count), Kernel(rbf)]
    return nn.Sequential(DenseInput(count, 9), *body, Output(count, 1))


def misfit(mean: Tensor, variance: Tensor, y: Tensor) -> Tensor:
    if y.is_floating_point():
        return ((y - mean).square() + variance).mean() / 2
    draws = mean + variance.sqrt() * torch.randn(DRAWS, *mean.shape)
    return draws.logsumexp(-1).mean() - mean.gather(1, y).mean()


def quickest(work: Callable[[], object]) -> float:
    """Seconds for the best of five runs, after two that warm up."""
    seconds = []
    for _ in range(7):
        begun = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - begun)
    return min(seconds[2:])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workload", choices=["conv", "pooled", "dense"])
    parser.add_argument("--scale", type=int, default=1)
    parser.add_argument("--inducing", type=int, default=256)
    given = parser.parse_args()

    torch.manual_seed(0)
    if given.workload != "dense":
        model = resnet20(given.scale) if given.workload == "conv" else pooled()
        x, y = torch.randn(256, 32, 32, 3), torch.randint(10, (256, 1))
    else:
        torch.set_default_dtype(torch.float64)
        model = dense(given.inducing)
        x, y = torch.randn(1024, 9), torch.randn(1024, 1)
    grams = [layer for layer in model.modules() if isinstance(layer, Gram)]
    adam = torch.optim.Adam(model.parameters(), 0.01)

    def step() -> None:
        adam.zero_grad()
        penalty = sum(layer.divergence() for layer in grams) / ROWS
        (misfit(*model(x), y) + penalty).backward()
        adam.step()

    result = {"trainPerSecond": len(x) / quickest(step)}
    model.eval()
    with torch.no_grad():
        result["predictPerSecond"] = len(x) / quickest(lambda: model(x))
    result["peakMegabytes"] = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    print(json.dumps(result))


if __name__ == "__main__":
    main()
