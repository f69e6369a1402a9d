"""What a user of scikit-activeml would write in place of each feature: the baselines of `features`.

Each is a function, and a program: `python -m tests.speed.by_hand NAME FILE SETTINGS`.
"""

import json
import sys
import warnings
from functools import partial

import numpy as np
import pandas as pd
from skactiveml import pool
from skactiveml.classifier import SklearnClassifier
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import balanced_accuracy_score
from sklearn.multiclass import OneVsRestClassifier
from sklearn.preprocessing import scale

PEERS = {"margin": partial(pool.UncertaintySampling, "margin_sampling"), "badge": pool.Badge}


class _Random(pool.RandomSampling):
    def query(self, X, y, classifier, fit_clf, batch_size):
        return super().query(X, y, batch_size=batch_size)


def _setup(file, strategies="entropy", model="logistic"):
    table = pd.read_csv(file)
    y = table.pop("label").to_numpy(float)
    classes = np.unique(y[~np.isnan(y)])
    estimator = LogisticRegression(C=100, solver="liblinear")
    estimator = OneVsRestClassifier(estimator) if len(classes) > 2 else estimator
    estimator = RandomForestClassifier() if model == "forest" else estimator
    peer = PEERS.get(strategies, partial(pool.UncertaintySampling, "entropy"))()
    return scale(table.to_numpy()), y, peer, SklearnClassifier(estimator, classes=classes)


def _rounds(X, y, peer, classifier, budget, batch=1):
    """The labels known at the start and after each round. `classifier` is fitted to them."""
    known, first = np.full(len(y), np.nan), np.unique(y, return_index=True)[1]
    known[first] = y[first]
    classifier.fit(X, known)
    yield known
    for _ in range(budget // batch):
        rows = peer.query(X, known, classifier, fit_clf=False, batch_size=batch)
        known[rows] = y[rows]
        classifier.fit(X, known)
        yield known


def bench(file, trials, budget, batch=1, jobs=1, **choice):
    X, y, peer, classifier = _setup(file, **choice)
    for trial in range(trials):
        ours, test = np.array_split(np.random.default_rng(trial).permutation(len(y)), 2)
        for one in (peer, _Random()):
            for _ in _rounds(X[ours], y[ours], one, classifier, budget, batch):
                balanced_accuracy_score(y[test], classifier.predict(X[test]))


def suggest(file, n, strategy):
    X, y, peer, classifier = _setup(file, strategy)
    peer.query(X, y, classifier, batch_size=n)


def score(file, budget=5, maps=1, **choice):
    """With one map for each of the last `maps` steps."""
    from matplotlib.figure import Figure
    from skactiveml.visualization import plot_utilities

    X, y, peer, classifier = _setup(file, **choice)
    X, y, bounds = X[::2], y[::2], [X.min(axis=0), X.max(axis=0)]
    for step, known in enumerate(_rounds(X, y, peer, classifier, budget)):
        if step > budget - maps:
            ax = Figure().subplots()
            plot_utilities(peer, X, known, clf=classifier, feature_bound=bounds, res=128, ax=ax)
            ax.scatter(*X.T, c=y)
            ax.figure.savefig(f"{file}.by-hand.pdf")


def page(file, budget, **choice):
    score(file, budget, budget + 1, **choice)


def preference(file, repetitions, **choice):
    from matplotlib.figure import Figure

    (X, y, peer, classifier), asked = _setup(file, **choice), []
    for trial in range(repetitions):
        ours = np.random.default_rng(trial).permutation(len(y))[::2]
        *_, known = _rounds(X[ours], y[ours], peer, classifier, 20)
        asked.append(X[ours][~np.isnan(known)])
    ax = Figure().subplots()
    ax.hist2d(*np.vstack(asked).T, bins=128, rasterized=True)
    ax.figure.savefig(f"{file}.by-hand.pdf")


def run(name, file, settings):
    with warnings.catch_warnings(action="ignore"):
        globals()[name](file, **settings)


if __name__ == "__main__":
    run(sys.argv[1], sys.argv[2], json.loads(sys.argv[3]))
