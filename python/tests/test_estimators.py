import pickle

import numpy as np
import pandas as pd
import pytest
from dkm import DkmClassifier, DkmRegressor, DkmWarning
from sklearn.base import clone
from sklearn.datasets import load_digits
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

BRIEF = {"steps": 10, "folds": 2}
EXPECTED_FAILURES = {
    "check_sample_weight_equivalence_on_dense_data": (
        "Rows are dealt into folds whole, so a weight of 2 and two rows give other folds."
    ),
}


@parametrize_with_checks(
    [DkmRegressor(**BRIEF), DkmClassifier(**BRIEF)],
    expected_failed_checks=lambda estimator: EXPECTED_FAILURES,
    xfail_strict=True,
)
def test_scikit_learns_checks(estimator, check):
    check(estimator)


def shop(rows, seed):
    random = np.random.default_rng(seed)
    days, kinds, good = (
        random.integers(0, 900, rows),
        random.choice([3, 1, 2], rows),
        random.random(rows) < 0.5,
    )
    words = [
        " ".join(random.choice(["the", "box", "came", "on", "time", "with", "a", "note"], 7))
        for _ in days
    ]
    x = pd.DataFrame(
        {
            "size": pd.array(np.where(random.random(rows) < 0.1, None, days % 7), "Int64"),
            "kind": pd.Categorical(kinds),
            "day": pd.Timestamp("2020-01-01") + pd.to_timedelta(days, unit="D"),
            "review": [
                text + (" lovely" if liked else " broken")
                for text, liked in zip(words, good, strict=True)
            ],
            "gift": random.random(rows) < 0.5,
        },
        index=np.arange(rows)[::-1],
    )
    y = days / 300 + 2 * (kinds == 2) + 2 * good + x["gift"] + 0.1 * random.normal(size=rows)
    return x, y.rename("price")


def test_a_frame_of_text_categories_dates_and_gaps():
    model = DkmRegressor().fit(*shop(300, 1))
    x, y = shop(400, 2)
    means, sds = model.predict(x, return_std=True)
    bounds = model.predict_interval(x)
    assert np.sqrt(np.mean((means - y) ** 2)) < 0.2
    assert 0.8 < np.mean((bounds[:, 0] < y) & (y < bounds[:, 1])) < 0.98
    assert 0.05 < np.median(sds) < 0.25
    assert model.sample_y(x[:5], 3).shape == (5, 3)
    effects = model.explain(x[:3])
    assert list(effects.index) == list(x.index[:3])
    np.testing.assert_allclose(effects.sum(axis=1), means[:3], atol=1e-6)
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(model)).predict(x), means)
    with pytest.warns(DkmWarning, match="never saw"):
        model.predict(x[:1].assign(kind=pd.Categorical([9])))


@pytest.mark.parametrize(
    "labels", [[False, True], [10, 2], [-1.0, 1.0], ["yes", "YES"], ["NA", "None"]]
)
def test_labels_come_back_as_they_were(labels):
    x = np.linspace(-1, 1, 40)[:, None]
    y = np.array(labels)[(x[:, 0] > 0).astype(int)]
    model = DkmClassifier(**BRIEF).fit(x, y)
    assert list(model.predict([[-0.9], [0.9]])) == labels
    np.testing.assert_allclose(model.predict_proba(x).sum(axis=1), 1)


def test_options_are_parameters_in_other_processes_too():
    x = np.random.default_rng(0).normal(size=(60, 2))
    steps = make_pipeline(StandardScaler(), DkmRegressor(model="gp", **BRIEF))
    search = GridSearchCV(steps, {"dkmregressor__kernel": ["linear", "rbf"]}, cv=2, n_jobs=2)
    best = search.fit(x, x[:, 0] ** 2).best_estimator_
    assert clone(best[-1]).get_params()["kernel"] == "rbf"
    with pytest.raises(ValueError, match="try 'kernel'"):
        DkmRegressor(kernal="rbf").fit(x, x[:, 0])


def test_images_are_arrays():
    digits = load_digits()
    model = DkmClassifier(steps=60, folds=1).fit(digits.images[:600] / 16, digits.target[:600])
    assert model.score(digits.images[600:900] / 16, digits.target[600:900]) > 0.8
    assert model.gram(digits.images[:4] / 16).shape == (4, 4)


def test_balance_finds_more_of_a_rare_class():
    random = np.random.default_rng(0)
    X = random.normal(size=(400, 2))
    y = X[:, 0] + 1.5 * random.normal(size=400) > 2.5
    plain, balanced = (
        DkmClassifier(balance=balance, **BRIEF).fit(X, y).predict(X)[y].mean()
        for balance in (False, True)
    )
    assert plain < 0.4 < 0.6 < balanced


def test_skipping_a_rule_keeps_labels_apart():
    X = np.arange(90.0)[:, None]
    y = np.repeat(["yes", "YES", "no"], [40, 10, 40])
    model = DkmClassifier(skip_rules=["copies"], **BRIEF).fit(X, y).model_
    assert sorted(model.classes) == ["YES", "no", "yes"]
