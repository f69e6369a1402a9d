"""Tables whose columns have types: in memory, Parquet, ARFF, npz, MATLAB and LIBSVM text."""

import re
from bisect import bisect_left
from contextlib import suppress
from dataclasses import replace
from io import BytesIO, StringIO
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from explorer.data.own.keys import folded
from explorer.data.own.labels import USUAL_NAMES
from explorer.data.own.limits import MOST_CELLS, check_bytes, check_cells
from explorer.data.own.numerals import LARGEST
from explorer.data.own.sheet import Column, Sheet, cells_of
from explorer.settings import UserError, named, quote, unknown_name
from explorer.wording import quoted

NARROW = 100
DENSE_SHARE = 0.25
NESTED = "holds lists, records or raw bytes. Give each value a column."


def from_memory(data: Any) -> Sheet:
    """Rows are numbered by position, from 0."""
    if isinstance(data, pd.DataFrame):
        return _from_frame(data, first_row=0)
    if isinstance(data, tuple | list) and len(data) == 2:
        return _from_pair(data[0], data[1], first_row=0)
    raise UserError(
        f"Give a name, a path, a DataFrame or (X, y), not {quote(type(data).__name__)}."
    )


def _from_frame(frame: pd.DataFrame, first_row: int = 1) -> Sheet:
    check_cells(*frame.shape)
    columns, headed = [], not isinstance(frame.columns, pd.RangeIndex)
    for position, (name, series) in enumerate(frame.items()):
        cells = cells_of(series)
        kinds = set(map(type, cells)) if series.dtype == object else set()
        fault = NESTED if kinds & {list, dict, set, bytes, np.ndarray} else ""
        cells = np.full(len(cells), np.nan) if fault else cells
        nominal = series.dtype == "category"
        columns.append(Column(str(name) if headed else None, position, cells, nominal, fault))
    if frame.empty:
        raise UserError("It has no rows of data.")
    rows = np.arange(len(frame)) + first_row
    return Sheet(columns, rows, lambda row: next(frame.iloc[[row]].itertuples(index=False)))


def _from_pair(X: Any, y: Any, name: str = "label", first_row: int = 1) -> Sheet:
    name = str(getattr(y, "name", None) or name)
    indexed = all(isinstance(one, pd.DataFrame | pd.Series) for one in (X, y))
    if indexed and not X.index.equals(y.index) and set(X.index) == set(y.index):
        raise UserError(
            "X and y have their index in different orders. "
            "Give y.loc[X.index], or y.to_numpy() if the rows match as they stand."
        )
    try:
        X = sparse.csr_array(X, dtype=float) if sparse.issparse(X) else pd.DataFrame(X)
        (y,) = np.asarray(pd.DataFrame(y)).T
        labels = pd.DataFrame({name: y}, index=range(X.shape[0]))
    except ValueError:
        raise UserError("Give a matrix with a row for each label, and one label a row.") from None
    if sparse.issparse(X):
        check_cells(*X.shape, sparse=True)
        if not np.all(np.abs(X.data) <= LARGEST):
            raise UserError("Its sparse matrix holds NaN or numbers that are too large to use.")
        cells = X.shape[0] * X.shape[1]
        if cells > MOST_CELLS or (X.shape[1] > NARROW and X.nnz < DENSE_SHARE * cells):
            return replace(_from_frame(labels, first_row), label=0, matrix=X)
        X = pd.DataFrame(X.toarray())  # dense data must give what it gives as CSV
    left, right = _from_frame(X, first_row), _from_frame(labels)
    columns = [*left.columns, replace(right.columns[0], position=X.shape[1])]
    return Sheet(columns, left.rows, lambda i: (*left.written(i), y[i]), label=X.shape[1])


def read_parquet(content: bytes) -> Sheet:
    try:
        import pyarrow as pa
        from pyarrow import compute, parquet
    except ImportError:
        raise UserError("Parquet needs pyarrow. Install it with: pip install pyarrow") from None

    about = parquet.read_metadata(pa.BufferReader(content))
    check_cells(about.num_rows, about.num_columns)
    groups = map(about.row_group, range(about.num_row_groups))
    check_bytes(size := sum(group.total_byte_size for group in groups))
    paths = [about.schema.column(index).path for index in range(about.num_columns)]
    table = parquet.ParquetFile(pa.BufferReader(content), read_dictionary=paths).read()
    for index, name in enumerate(table.column_names):
        cells = table.column(index).combine_chunks()
        if pa.types.is_dictionary(cells.type):  # a long text, repeated, unpacks to much more
            lengths = compute.binary_length(cells.dictionary).take(cells.indices)
            check_bytes(size := size + compute.sum(lengths, min_count=0).as_py())
            cells = cells.dictionary_decode()
        if not (pa.types.is_integer(cells.type) or pa.types.is_floating(cells.type)):
            with suppress(pa.ArrowException):
                cells = cells.cast(pa.string())
        table = table.set_column(index, name, cells)
    frame = table.to_pandas(ignore_metadata=True)
    return _from_frame(frame.loc[:, ~frame.columns.str.startswith("__index_level_")])


def read_arff(text: bytes) -> Sheet:
    from scipy.io import arff

    check_cells(text.count(b"\n") // 2, 0)
    try:
        records, about = arff.loadarff(StringIO(text.decode()))
    except Exception as error:  # its errors have no common base
        raise UserError(f"It is ARFF that SciPy cannot read ({error}). Save it as CSV.") from None
    frame = pd.DataFrame(records)
    for name, kind in zip(about.names(), about.types(), strict=True):
        if kind == "nominal":
            frame[name] = frame[name].str.decode("ascii").astype("category")
    return _from_frame(frame)


def read_mat(content: bytes, label: str | None) -> Sheet:
    from scipy.io import loadmat, whosmat

    for _, shape, kind in whosmat(BytesIO(content)):
        check_bytes(0 if kind == "sparse" else int(np.prod(shape)))
    found = loadmat(BytesIO(content), squeeze_me=True, spmatrix=False)
    return _from_arrays({name: one for name, one in found.items() if hasattr(one, "shape")}, label)


def read_npz(content: bytes, label: str | None) -> Sheet:
    arrays = {}
    with np.load(BytesIO(content), allow_pickle=False) as archive:
        for name in archive.files:
            with suppress(ValueError):  # an array of objects; it may well not be needed
                arrays[name] = archive[name]
        pickled = [name for name in archive.files if name not in arrays]
    if pickled and (len(arrays) < 2 or {*map(folded, pickled)} & {*USUAL_NAMES, label}):
        raise UserError(
            f"{quoted(pickled)} holds Python objects, which are never unpickled. "
            "Save it with .astype(float) or .astype(str)."
        )
    arrays = {k: one.astype(str) if one.dtype.kind == "S" else one for k, one in arrays.items()}
    return _from_arrays(arrays, label)


def _from_arrays(arrays: dict[str, Any], label: str | None) -> Sheet:
    """A matrix of features, and a vector of labels or else a column of the matrix."""
    matrices = [name for name, array in arrays.items() if array.ndim == 2]
    usual = [name for name in matrices if folded(name) in ("x", "data", "fea")]
    matrices = usual or [name for name in matrices if arrays[name].shape[1] > 1]
    if len(matrices) != 1:
        raise UserError(
            f"It holds {quoted([*arrays])}, not one 2D matrix and its labels. Name them X and y."
        )
    X = arrays.pop(matrices[0])
    fitting = [name for name in arrays if arrays[name].shape in (X.shape[:1], (X.shape[0], 1))]
    wanted = [folded(label)] if label else USUAL_NAMES
    vectors = [name for name in arrays if folded(name) in wanted]
    if label and fitting and not vectors:
        raise unknown_name("array", label, fitting)
    if len(vectors := vectors or fitting) > 1:
        raise UserError(f"Choose the labels with {named('label')}: {quoted(vectors)}.")
    if not vectors:
        return _from_frame(pd.DataFrame(X))
    return _from_pair(X, arrays[vectors[0]], vectors[0])


def is_libsvm(text: bytes) -> bool:
    lines = [line for _, line in _statements(text[:100_000])][:20]
    pairs = sum(bool(re.match(rb"[^\s;:]+[ \t]+(qid|\d+):[^\s:,;]+(\s|$)", line)) for line in lines)
    mixed = sum(any(b":" not in token for token in line.split()[1:-1]) for line in lines)
    return pairs > mixed


def _statements(text: bytes) -> list[tuple[int, bytes]]:
    """The lines that hold a row, with their numbers."""
    lines = (line.partition(b"#")[0].strip() for line in text.split(b"\n"))
    return [(number, line) for number, line in enumerate(lines, start=1) if line]


def read_libsvm(text: bytes) -> Sheet:
    check_cells(text.count(b"\n") // 2, 0)  # a quick refusal; the exact one follows the parse
    statements = _statements(text)
    if parsed := _parse_libsvm(statements):
        return replace(_from_pair(*parsed), rows=np.array([number for number, _ in statements]))

    # scikit-learn does not say where a file is wrong, so halve it until one token is left.
    while len(statements) > 1:
        first, second = statements[: len(statements) // 2], statements[len(statements) // 2 :]
        statements = second if _parse_libsvm(first) else first
    form = "a numeric label, then column:number pairs in rising order of column"
    number, tokens = statements[0][0], statements[0][1].split()
    ends = range(1, len(tokens))
    end = bisect_left(ends, True, key=lambda end: not _parse_libsvm([(0, b" ".join(tokens[:end]))]))
    raise UserError(f"Row {number:,} has {quote(tokens[end].decode())}. A LIBSVM row is {form}.")


def _parse_libsvm(statements: list[tuple[int, bytes]]) -> tuple[Any, Any] | None:
    from sklearn.datasets import load_svmlight_file

    try:
        X, codes = load_svmlight_file(BytesIO(b"\n".join(line for _, line in statements)))
    except (ValueError, OverflowError):
        return None
    return (X, codes) if np.all(np.abs(X.data) <= LARGEST) else None
