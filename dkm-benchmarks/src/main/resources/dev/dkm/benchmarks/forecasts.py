"""Forecasts each series with statsforecast's ETS and Theta, and prints them and their mean as JSON.

Arguments: the training file, the test file, and the steps in a season.
"""

import json
import sys
import time

import numpy as np
import pandas as pd
from statsforecast.models import MSTL, AutoETS, AutoTheta

DAY = 24


def main(train_path: str, test_path: str, season: int) -> None:
    past = {
        name: rows.to_numpy(float) for name, rows in pd.read_csv(train_path).groupby("series").y
    }
    horizons = pd.read_csv(test_path).groupby("series", sort=False).size()
    # ETS takes one season, so hours are first split into a day and a week.
    ets = MSTL([DAY, 7 * DAY]) if season == DAY else AutoETS(season)
    results = []
    for name, model in (("ETS", ets), ("Theta", AutoTheta(season))):
        begun = time.process_time()
        made = [model.forecast(past[key], int(h), level=[90]) for key, h in horizons.items()]
        rows = np.vstack([np.c_[one["mean"], one["lo-90"], one["hi-90"]] for one in made])
        results.append((name, rows, time.process_time() - begun))
    (_, first, first_time), (_, second, second_time) = results
    results.append(("Their mean", (first + second) / 2, first_time + second_time))
    json.dump([{"name": n, "rows": r.tolist(), "seconds": s} for n, r, s in results], sys.stdout)


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], int(sys.argv[3]))
