"""Scores CatBoost's defaults on one table, and prints its test loss as JSON.

Arguments: the training file, the test file, and the task. The target is y.
"""

import json
import sys
import tempfile

import catboost
import pandas as pd

# Above this many text columns CatBoost's target statistics take minutes.
MANY_TEXT_COLUMNS = 50


def read(path: str) -> pd.DataFrame:
    return pd.read_csv(path, keep_default_na=False, na_values=[""])


def main(train_path: str, test_path: str, task: str) -> None:
    train, test = read(train_path), read(test_path)
    text = list(train.drop(columns="y").select_dtypes(exclude="number"))

    def pool(table: pd.DataFrame) -> catboost.Pool:
        inputs = table.drop(columns="y").fillna(dict.fromkeys(text, ""))
        inputs = inputs.astype(dict.fromkeys(text, str))
        return catboost.Pool(inputs, table["y"], cat_features=text)

    # Scoring writes logs, even when training is told not to.
    scratch = tempfile.TemporaryDirectory()
    settings: dict[str, object] = {"verbose": 0, "allow_writing_files": False}
    settings["train_dir"] = scratch.name
    if len(text) > MANY_TEXT_COLUMNS:
        settings["one_hot_max_size"] = 10
    if task == "regression":
        model, metric = catboost.CatBoostRegressor(**settings), "RMSE"
    else:
        model = catboost.CatBoostClassifier(**settings)
        metric = "Logloss" if train["y"].nunique() == 2 else "MultiClass"
    model.fit(pool(train))
    print(json.dumps({"loss": model.eval_metrics(pool(test), [metric])[metric][-1]}))
    scratch.cleanup()


if __name__ == "__main__":
    main(*sys.argv[1:])
