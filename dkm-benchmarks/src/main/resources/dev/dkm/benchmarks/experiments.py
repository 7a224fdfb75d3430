"""BoTorch's defaults in a loop: experiments.py FUNCTION MEASUREMENTS STARTS.

STARTS is JSON, with a list of points in the unit cube for each run.
Prints the median of the runs' lowest values.
"""

import json
import statistics
import sys
import warnings

import torch
from botorch import fit_gpytorch_mll
from botorch.acquisition import LogExpectedImprovement
from botorch.models import SingleTaskGP
from botorch.optim import optimize_acqf
from botorch.test_functions import Branin, Hartmann
from gpytorch.mlls import ExactMarginalLogLikelihood


def lowest(name: str, measurements: int, start: list[list[float]]) -> float:
    function = Branin() if name == "branin" else Hartmann(dim=6)
    low, high = function.bounds
    x = torch.tensor(start)
    cube = torch.stack([torch.zeros_like(low), torch.ones_like(low)])
    while True:
        y = function(low + x * (high - low))[:, None]
        if len(x) == measurements:
            return float(y.min())
        model = SingleTaskGP(x, -y)
        fit_gpytorch_mll(ExactMarginalLogLikelihood(model.likelihood, model))
        worth = LogExpectedImprovement(model, best_f=-y.min())
        x = torch.cat([x, optimize_acqf(worth, cube, q=1, num_restarts=10, raw_samples=512)[0]])


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    torch.set_default_dtype(torch.float64)
    torch.manual_seed(0)
    runs = [lowest(sys.argv[1], int(sys.argv[2]), start) for start in json.loads(sys.argv[3])]
    print(json.dumps({"best": statistics.median(runs)}))
