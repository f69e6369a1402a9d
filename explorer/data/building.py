"""From source files to a benchmark set, by its definition."""

import gzip
import sys
from collections.abc import Callable
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import linalg, sparse
from scipy.io import loadmat
from sklearn.datasets import (
    load_breast_cancer,
    load_digits,
    load_iris,
    load_svmlight_file,
    load_wine,
)
from threadpoolctl import threadpool_limits

from explorer.data.dataset import Table, labels_of
from explorer.data.definitions import Definition
from explorer.data.downloads import downloads
from explorer.settings import UserError

PRINCIPAL_COMPONENTS = 500
ROUNDING = 2.0**-16

Labelled = tuple[Any, NDArray[Any]]  # all rows of a source, and their class codes


def _table(path: Path) -> Labelled:
    numbers = np.loadtxt(path, skiprows=1)
    return numbers[:, 1:-1], numbers[:, -1]


def _libsvm(path: Path, header_lines: int = 0) -> Labelled:
    lines = path.read_bytes().split(b"\n", header_lines)[-1]
    X, codes = load_svmlight_file(BytesIO(lines), zero_based=False)
    return X.toarray(), codes  # dense data in a sparse format


def _mnist(images: Path, labels: Path) -> Labelled:
    pixels = np.frombuffer(gzip.decompress(images.read_bytes()), np.uint8, offset=16)
    digits = np.frombuffer(gzip.decompress(labels.read_bytes()), np.uint8, offset=8)
    return pixels.reshape(len(digits), -1) / 255, digits


def _tf_idf(path: Path) -> Labelled:
    content = loadmat(path, spmatrix=False)
    return sparse.csr_array(content["X"], dtype=np.float64), content["Y"].argmax(axis=1)


def _counts(path: Path) -> Labelled:
    """Exact principal components of word counts, from the centred Gram matrix."""
    content = loadmat(path, spmatrix=False)
    counts = sparse.csr_array(content["X"], dtype=np.float64)
    gram = (counts @ counts.T).toarray()
    means = gram.mean(axis=0)
    gram += means.mean() - means - means[:, None]
    # A results file holds a hash of the scores. One thread and rounding keep the last bits,
    # which differ between thread counts and processors, out of it.
    with threadpool_limits(1):
        values, vectors = linalg.eigh(gram, driver="evd", overwrite_a=True)
    leading = slice(None, -PRINCIPAL_COMPONENTS - 1, -1)
    scores = vectors[:, leading] * np.sqrt(values[leading])
    largest = np.take_along_axis(scores, np.abs(scores).argmax(axis=0)[None], axis=0)
    return np.round(scores * np.sign(largest) / ROUNDING) * ROUNDING + 0.0, content["Y"].ravel()


def _standardised(shipped: Any) -> Labelled:
    X = shipped.data
    return (X - X.mean(axis=0)) / X.std(axis=0, ddof=1), shipped.target


READERS: dict[str, Callable[..., Labelled]] = {
    "table": _table,
    "libsvm": _libsvm,
    "libsvm-headed": lambda path: _libsvm(path, header_lines=1),
    "mnist": _mnist,
    "tf-idf": _tf_idf,
    "counts": _counts,
    "breast-cancer": lambda: _standardised(load_breast_cancer()),
    "wine": lambda: _standardised(load_wine()),
    "iris": lambda: _standardised(load_iris()),
    "digits": lambda: (load_digits().data / 16, load_digits().target),
}


def build(definition: Definition) -> Table:
    sources = [downloads()[file] for file in definition.files]
    paths = [source.fetch() for source in sources]
    altered = " and ".join(str(source.path) for source in sources if not source.is_original())
    try:
        table = _follow(definition, *READERS[definition.reader](*paths))
    except Exception as error:  # each library has errors of its own for a damaged file
        if not altered:
            raise
        raise UserError(
            f"{altered} is damaged or is another file: it does not give the set {definition.name}. "
            "Delete it, and it will be downloaded again."
        ) from error
    if altered:
        print(f"{altered} differs from the published file, and is used as it is.", file=sys.stderr)
    return table


def _follow(definition: Definition, X: Any, codes: NDArray[Any]) -> Table:
    class_of = np.full(len(codes), -1 if definition.codes[0] else 0)
    for number, members in enumerate(definition.codes):
        class_of[np.isin(codes, members)] = number
    rows = np.flatnonzero(class_of >= 0)
    if definition.sampled:
        # The legacy generator, because numpy promises never to change its stream.
        rows = rows[
            np.sort(np.random.RandomState(0).permutation(len(rows))[: sum(definition.counts)])
        ]
    X, class_of = X[rows], class_of[rows]

    found = (X.shape[1], tuple(np.bincount(class_of).tolist()), np.isfinite(X.sum()))
    if found != (definition.features, definition.counts, True):
        raise ValueError(f"{definition.name}: features, class sizes and finiteness are {found}.")
    X = X if sparse.issparse(X) else np.ascontiguousarray(X)
    y = labels_of(class_of, len(definition.classes))
    return Table(definition.name, X, y, classes=definition.classes, rows=rows)
