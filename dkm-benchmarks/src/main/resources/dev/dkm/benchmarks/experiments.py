"""BoTorch's recommended methods in a loop: experiments.py PROBLEM MEASUREMENTS BATCH STARTS.

STARTS is JSON, with a list of points in the unit cube for each run.
Prints all the rows that each run measured, and the seconds that they took together.
"""

import json
import sys
import time
import warnings

import torch
from botorch import fit_gpytorch_mll
from botorch.acquisition import LogExpectedImprovement, qLogNoisyExpectedImprovement
from botorch.acquisition.multi_objective.logei import qLogNoisyExpectedHypervolumeImprovement
from botorch.acquisition.multi_objective.objective import IdentityMCMultiOutputObjective
from botorch.models import MixedSingleTaskGP, SingleTaskGP
from botorch.optim import optimize_acqf, optimize_acqf_mixed
from botorch.test_functions import C2DTLZ2, Branin, BraninCurrin, Hartmann
from gpytorch.mlls import ExactMarginalLogLikelihood

SEARCH = {"num_restarts": 10, "raw_samples": 512}
RECIPES = [[0.5, 0.2, 0.2, 0.1, 0.25], [0.35, 0.45, 0.05, 0.15, 0], [0.2, 0.3, 0.4, 0.1, 0.15]]


def fitted(model: SingleTaskGP) -> SingleTaskGP:
    fit_gpytorch_mll(ExactMarginalLogLikelihood(model.likelihood, model))
    return model


def cube(x: torch.Tensor) -> torch.Tensor:
    return torch.stack([torch.zeros(x.shape[1]), torch.ones(x.shape[1])])


def one_goal(name: str, x: torch.Tensor) -> torch.Tensor:
    function = Branin() if name == "branin" else Hartmann(dim=6)
    low, high = function.bounds
    y = -function(low + x * (high - low))[:, None]
    worth = LogExpectedImprovement(fitted(SingleTaskGP(x, y)), best_f=y.max())
    return optimize_acqf(worth, cube(x), q=1, **SEARCH)[0]


def two_goals(name: str, x: torch.Tensor, batch: int) -> torch.Tensor:
    """It is told the reference point that the result is scored from."""
    limited = name == "constrained"
    function = (
        C2DTLZ2(dim=4, num_objectives=2, negate=True) if limited else BraninCurrin(negate=True)
    )
    y = torch.cat([function(x), -function.evaluate_slack(x)], dim=1) if limited else function(x)
    worth = qLogNoisyExpectedHypervolumeImprovement(
        fitted(SingleTaskGP(x, y)),
        ref_point=function.ref_point,
        X_baseline=x,
        prune_baseline=True,
        objective=IdentityMCMultiOutputObjective(outcomes=[0, 1]),
        constraints=[lambda targets: targets[..., 2]] if limited else None,
    )
    return optimize_acqf(worth, cube(x), q=batch, sequential=True, **SEARCH)[0]


def mixture(x: torch.Tensor) -> torch.Tensor:
    best = torch.tensor(RECIPES)[x[:, 4].long()]
    distance = (torch.tensor([2, 4, 6, 8]) * (x[:, :4] - best[:, :4]) ** 2).sum(dim=1)
    y = ((1 - best[:, 4]) * torch.exp(-distance))[:, None]
    worth = qLogNoisyExpectedImprovement(
        fitted(MixedSingleTaskGP(x, y, cat_dims=[4])), X_baseline=x
    )
    return optimize_acqf_mixed(
        worth,
        cube(x) * torch.tensor([1, 1, 1, 1, 2]),
        q=1,
        fixed_features_list=[{4: float(level)} for level in range(3)],
        equality_constraints=[(torch.arange(4), torch.ones(4), 1.0)],
        # Its sampler's defaults would take most of a round.
        options={"n_burnin": 200, "n_thinning": 2},
        **SEARCH,
    )[0]


def measured(
    name: str, measurements: int, batch: int, start: list[list[float]]
) -> list[list[float]]:
    x = torch.tensor(start)
    while len(x) < measurements:
        more = (
            mixture(x)
            if name == "mixture"
            else two_goals(name, x, batch)
            if batch > 1
            else one_goal(name, x)
        )
        x = torch.cat([x, more])
    return x.tolist()


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    torch.set_default_dtype(torch.float64)
    torch.manual_seed(0)
    begun = time.perf_counter()
    runs = [
        measured(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]), start)
        for start in json.loads(sys.argv[4])
    ]
    print(json.dumps({"rows": runs, "seconds": time.perf_counter() - begun}))
