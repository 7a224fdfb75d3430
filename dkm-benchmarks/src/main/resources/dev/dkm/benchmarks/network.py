"""Trains a small convolutional network for a given time, and prints its test scores.

It has fixed whitening filters, then three stages of 32, 128 and 128 channels, and is
trained by Muon in float32. Reading the data is not timed. `benchmark race` runs it.
"""

import argparse
import json
import time
from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

WIDTHS = (32, 128, 128)
BATCH = 256
SHIFT = 2
MOMENTUM = 0.6


def load(path: str, shape: list[int]) -> tuple[Tensor, Tensor]:
    """Reads records of a two-byte class and pixels laid out as [height, width, channels]."""
    records = np.fromfile(path, [("label", ">u2"), ("pixels", "u1", tuple(shape))])
    pixels = torch.from_numpy(records["pixels"].copy()).permute(0, 3, 1, 2)
    return pixels.float(), torch.from_numpy(records["label"].astype(np.int64))


class Network(nn.Module):
    def __init__(self, sample: Tensor, classes: int) -> None:
        super().__init__()
        channels = sample.shape[1]
        squares = sample.unfold(2, 2, 1).unfold(3, 2, 1).permute(0, 2, 3, 1, 4, 5)
        rows = squares.reshape(-1, 4 * channels)
        energies, axes = torch.linalg.eigh(rows.T @ rows / len(rows))
        white = (axes * (energies + 5e-4).rsqrt()).T.reshape(-1, channels, 2, 2)
        self.whitener = torch.cat([white, -white])
        self.offsets = nn.Parameter(torch.zeros(len(self.whitener)))
        self.body = nn.Sequential(nn.GELU())
        below = len(self.whitener)
        for width in WIDTHS:
            for opens_stage in (True, False):
                conv = nn.Conv2d(below, width, 3, padding=1, bias=False)
                nn.init.dirac_(conv.weight.data[:below])
                self.body.append(conv)
                if opens_stage:
                    self.body.append(nn.MaxPool2d(2))
                self.body.extend([nn.BatchNorm2d(width, momentum=0.4), nn.GELU()])
                below = width
        self.head = nn.Linear(below, classes)

    def forward(self, images: Tensor) -> Tensor:
        pixels = images.contiguous(memory_format=torch.channels_last)
        maps = self.body(functional.conv2d(pixels, self.whitener, self.offsets))
        return self.head(maps.amax((2, 3))) / 3


def muon(weight: Tensor, velocity: Tensor, rate: float) -> None:
    """Moves filters of unit length along their gradient with its spectrum evened out."""
    velocity.mul_(MOMENTUM).add_(weight.grad)
    move = (weight.grad + MOMENTUM * velocity).flatten(1)
    move /= move.norm() + 1e-7
    for _ in range(3):
        square = move @ move.T
        move = 3.4445 * move + (2.0315 * square @ square - 4.775 * square) @ move
    weight *= len(weight) ** 0.5 / weight.norm()
    weight -= rate * move.reshape(weight.shape)


def batches(images: Tensor, labels: Tensor) -> Iterator[tuple[Tensor, Tensor]]:
    """Shifted batches without end; colour images are also mirrored."""
    _, channels, height, width = images.shape
    framed = functional.pad(images, [SHIFT] * 4, mode="reflect")
    while True:
        for chosen in torch.randperm(len(images)).split(BATCH):
            y, x = torch.randint(2 * SHIFT + 1, (2,)).tolist()
            view = framed[chosen, :, y : y + height, x : x + width]
            if channels == 3:
                turned = torch.rand(len(chosen)) < 0.5
                view[turned] = view[turned].flip(3)
            yield view, labels[chosen]


def train(network: Network, images: Tensor, labels: Tensor, seconds: float) -> int:
    """Returns how many images it has seen."""
    filters = [(p, torch.zeros_like(p)) for p in network.parameters() if p.dim() == 4]
    adam = torch.optim.Adam(p for p in network.parameters() if p.dim() < 4)
    end = time.monotonic() + seconds
    seen = 0
    for view, answers in batches(images, labels):
        remaining = (end - time.monotonic()) / seconds
        if remaining <= 0:
            break
        network.zero_grad()
        functional.cross_entropy(network(view), answers, label_smoothing=0.1).backward()
        adam.param_groups[0]["lr"] = 0.02 * remaining
        adam.step()
        with torch.no_grad():
            for weight, velocity in filters:
                muon(weight, velocity, 0.12 * remaining)
        seen += len(view)
    return seen


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("train")
    parser.add_argument("test")
    parser.add_argument("--shape", type=int, nargs=3, required=True)
    parser.add_argument("--seconds", type=float, required=True)
    given = parser.parse_args()

    torch.manual_seed(0)
    images, labels = load(given.train, given.shape)
    unseen, answers = load(given.test, given.shape)
    spread, centre = torch.std_mean(images[:2000])
    for pixels in (images, unseen):
        pixels.sub_(centre).div_(spread)
    network = Network(images[:2000], int(labels.max()) + 1)
    network.to(memory_format=torch.channels_last)
    seen = train(network, images, labels, given.seconds)

    network.eval()
    with torch.no_grad():
        logits = torch.cat([network(part) for part in unseen.split(500)])
    scores = {
        "accuracy": (logits.argmax(1) == answers).float().mean().item(),
        "logLikelihood": -functional.cross_entropy(logits, answers).item(),
        "epochs": seen / len(images),
    }
    print(json.dumps(scores))


if __name__ == "__main__":
    main()
