"""The baselines: one scikit-learn fit for each candidate and label, and scikit-activeml.

With K classes the loop makes K fits for each label, one against the rest. Both are timed on a
sample of candidates and steps, and scaled up.
"""

import time
import warnings

import numpy as np
from scipy import sparse
from sklearn.multiclass import OneVsRestClassifier

from tests.oracle import liblinear

NEEDS_POOL = {"eer", "ueer"}


class _EachAgainstTheRest(OneVsRestClassifier):
    def fit(self, X, y, sample_weight=None):  # scikit-activeml passes None for it
        return super().fit(X, y)


def cpu_seconds(work, repeats=1):
    """The median CPU time of `work()`."""
    times = []
    for _ in range(repeats):
        began = time.process_time()
        work()
        times.append(time.process_time() - began)
    return float(np.median(times))


def _evenly(count, sample):
    return np.unique(((np.arange(sample) + 0.5) * count / sample).astype(int))


def loop_seconds(X_labeled, y_labeled, X_pool, candidates, sample, strategy="eer"):
    """The loop's time for one query. Only the fits and the predictions are counted."""
    if strategy == "random":
        return cpu_seconds(lambda: liblinear().fit(X_labeled, y_labeled))
    stack = sparse.vstack if sparse.issparse(X_labeled) else np.vstack
    chosen = _evenly(candidates.shape[0], sample)
    classes = np.unique(y_labeled)
    problems = [
        (
            stack([X_labeled, candidates[[i]]]),
            np.where(np.append(y_labeled, label) == positive, 1, -1),
        )
        for i in chosen
        for label in classes
        for positive in (classes[1:] if len(classes) == 2 else classes)
    ]

    def fit_all():
        for X, y in problems:
            model = liblinear().fit(X, y)
            if strategy in NEEDS_POOL:
                model.predict_proba(X_pool)

    return cpu_seconds(fit_all) * candidates.shape[0] / len(chosen)


def peer_seconds(X_labeled, y_labeled, X_pool, candidates, sample):
    """scikit-activeml's time for one EER query. It takes dense data only."""
    from skactiveml.classifier import SklearnClassifier
    from skactiveml.pool import MonteCarloEER

    chosen = candidates[_evenly(candidates.shape[0], sample)]
    X_labeled, X_pool, chosen = (
        X.toarray() if sparse.issparse(X) else X for X in (X_labeled, X_pool, chosen)
    )

    def query(points):
        classes = np.unique(y_labeled)
        model = liblinear() if len(classes) == 2 else _EachAgainstTheRest(liblinear())
        classifier = SklearnClassifier(model, classes=classes)
        with warnings.catch_warnings(action="ignore"):
            MonteCarloEER(method="log_loss").query(
                X_labeled, y_labeled.astype(float), classifier, candidates=points, X_eval=X_pool
            )

    # The difference leaves out the fixed cost of a call, which scaling up would multiply.
    each = (cpu_seconds(lambda: query(chosen)) - cpu_seconds(lambda: query(chosen[:1]), 3)) / (
        len(chosen) - 1
    )
    return each * candidates.shape[0]


def run_seconds(baseline, trial, queried, steps, sample, **options):
    """A baseline's time for a whole run, through the states that our own run passed."""
    times = []
    for step in _evenly(len(queried), steps):
        labeled = [*trial.start, *queried[:step]]
        pool = trial.X[np.delete(np.arange(len(trial.y)), labeled)]
        times.append(baseline(trial.X[labeled], trial.y[labeled], pool, pool, sample, **options))
    return float(np.mean(times)) * len(queried)
