"""One round beside scikit-activeml's same strategy and model: `python -m tests.speed.peers`.

CPU time on one thread, from the arrays to the rows to label, on data that nothing was tuned to.
"""

import sys
import warnings
from functools import partial

import numpy as np
from skactiveml import pool as theirs
from skactiveml.classifier import SklearnClassifier
from sklearn.datasets import make_classification
from sklearn.ensemble import RandomForestClassifier
from sklearn.multiclass import OneVsRestClassifier
from sklearn.naive_bayes import GaussianNB
from threadpoolctl import threadpool_limits

import strategies
from tests.oracle import liblinear
from tests.speed.loop import cpu_seconds

LABELED = 50
BY_ENTROPY = partial(theirs.UncertaintySampling, "entropy")
OTHER_MODELS = {"forest": RandomForestClassifier(), "naive-bayes": GaussianNB(var_smoothing=0.1)}
# Our strategy and model, the classes, the usual pool, the batch, and their strategy.
ROWS = [
    ("entropy", "logistic", 2, 1000, 1, BY_ENTROPY),
    ("margin", "logistic", 5, 1000, 1, partial(theirs.UncertaintySampling, "margin_sampling")),
    ("badge", "logistic", 5, 1000, 10, theirs.Badge),
    ("entropy", "forest", 2, 1000, 1, BY_ENTROPY),
    ("eer", "naive-bayes", 2, 50, 1, partial(theirs.MonteCarloEER, "log_loss")),
]


def seconds(name, model, classes, size, batch, peer):
    X, y = make_classification(
        LABELED + size, 20, n_informative=8, n_classes=classes, random_state=size
    )
    known = np.where(np.arange(len(y)) < LABELED, y, np.nan)
    estimator = OneVsRestClassifier(liblinear()) if classes > 2 else liblinear()
    estimator = OTHER_MODELS.get(model, estimator)

    def ours():
        learner = strategies.Learner(X, name, range(classes), model)
        learner.tell(np.arange(LABELED), y[:LABELED])
        learner.ask(batch)

    def others():
        wrapped = SklearnClassifier(estimator, classes=list(range(classes)))
        peer().query(X, known, wrapped, batch_size=batch)

    return [cpu_seconds(work, 3 if name == "eer" else 15) for work in (ours, others)]


def main(shrink=1):
    strategies.warm_up()
    print(
        "| Strategy | Model | Classes | Batch | Pool | Time | Ratio | Ten times the pool | Ratio |"
    )
    print("|---|---|--:|--:|--:|--:|--:|--:|--:|")
    with strategies.threads(1), threadpool_limits(1), warnings.catch_warnings(action="ignore"):
        for name, model, classes, usual, batch, peer in ROWS:
            cells = [f"`{name}`", f"`{model}`", classes, batch, f"{usual // shrink:,}"]
            for size in (usual // shrink, 10 * usual // shrink):
                ours, others = seconds(name, model, classes, size, batch, peer)
                cells += [f"{1000 * ours:,.1f} ms", f"{others / ours:.1f}×"]
            print("|", " | ".join(map(str, cells)), "|", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
