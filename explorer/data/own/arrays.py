"""The formats that hold typed numbers: Parquet, npz and LIBSVM text."""

import re
from bisect import bisect_left
from contextlib import suppress
from io import BytesIO
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet
from numpy.typing import NDArray
from scipy import sparse

from explorer.data.own.labels import USUAL_NAMES
from explorer.data.own.limits import (
    MOST_CELLS,
    MOST_SPARSE_COLUMNS,
    check_bytes,
    check_cells,
    check_shape,
)
from explorer.data.own.numerals import LARGEST
from explorer.data.own.sheet import Column, Sheet
from explorer.data.own.wording import folded, quoted
from explorer.settings import UserError, unknown_name
from explorer.settings.errors import quote

NARROW = 100
DENSE_SHARE = 0.25


def _column(header: str | None, position: int, cells: pa.Array) -> Column:
    kind = cells.type
    if pa.types.is_dictionary(kind):
        if pa.types.is_string(kind.value_type) or pa.types.is_binary(kind.value_type):
            lengths = pc.binary_length(cells.dictionary).take(cells.indices)
            check_bytes(pc.sum(lengths, min_count=0).as_py())
        return _column(header, position, cells.dictionary_decode())
    if pa.types.is_integer(kind) or pa.types.is_floating(kind):
        return Column(header, position, cells.cast(pa.float64(), safe=False))
    try:
        return Column(header, position, cells.cast(pa.string()))
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError):
        raise UserError(
            f"Column {quote(header)} holds lists, records or raw bytes. "
            "Remove it, or give each value a column."
        ) from None


def read_parquet(content: bytes) -> Sheet:
    about = pyarrow.parquet.read_metadata(pa.BufferReader(content))
    check_cells(about.num_rows, about.num_columns)
    groups = [about.row_group(index) for index in range(about.num_row_groups)]
    check_bytes(sum(group.total_byte_size for group in groups))
    paths = [about.schema.column(index).path for index in range(about.num_columns)]
    table = pyarrow.parquet.ParquetFile(pa.BufferReader(content), read_dictionary=paths).read()

    columns, size = [], 0
    for position, (name, cells) in enumerate(zip(table.column_names, table.columns, strict=True)):
        if not name.startswith("__index_level_"):  # a pandas index
            columns.append(_column(name, position, cells.combine_chunks()))
            check_bytes(size := size + columns[-1].cells.nbytes)
    return Sheet(columns, np.arange(table.num_rows) + 1)


def read_npz(content: bytes, label: str | None) -> Sheet:
    """A matrix of features, and a vector of labels or else a column of the matrix."""
    arrays: dict[str, NDArray[Any]] = {}
    with np.load(BytesIO(content), allow_pickle=False) as archive:
        names = archive.files
        for name in names:
            with suppress(ValueError):  # an array of objects; it may well not be needed
                arrays[name] = np.asarray(archive[name])
    pickled = [name for name in names if name not in arrays]

    matrices = [name for name, array in arrays.items() if array.ndim == 2]
    named = [name for name in matrices if folded(name) in ("x", "data")]
    matrices = named or [name for name in matrices if arrays[name].shape[1] > 1]
    if len(matrices) != 1:
        raise _npz_fault(names, pickled)
    X = arrays.pop(matrices[0])
    check_cells(*X.shape)
    fitting = [name for name in arrays if arrays[name].shape in ((len(X),), (len(X), 1))]
    wanted = USUAL_NAMES if label is None else (folded(label),)
    vectors = [name for name in names if folded(name) in wanted and name != matrices[0]]
    if label is not None and fitting and not vectors:
        raise unknown_name("array", label, fitting, f"Give --label one of {quoted(fitting)}.")
    vectors = vectors or fitting
    if len(vectors) > 1:
        raise UserError(f"Choose the labels with --label: {quoted(vectors)}.")
    if pickled and (not vectors or vectors[0] in pickled):
        raise _npz_fault(names, pickled)

    columns = [_column(None, position, _arrow(cells)) for position, cells in enumerate(X.T)]
    for name in vectors:
        if name not in fitting:
            raise UserError(
                f"{quote(name)} has the shape {arrays[name].shape}, but {quote(matrices[0])} has "
                f"{len(X):,} rows. Give one label for each row."
            )
        columns.append(_column(name, len(columns), _arrow(arrays[name].ravel())))
    return Sheet(columns, np.arange(len(X)) + 1, label=X.shape[1] if vectors else None)


def _npz_fault(names: list[str], pickled: list[str]) -> UserError:
    if pickled:
        return UserError(
            f"{quoted(pickled)} holds Python objects, which are never unpickled. "
            "Save it with .astype(float) or .astype(str)."
        )
    return UserError(
        f"It holds {quoted(names)}, not one dense 2D matrix and its labels. "
        "Save them with numpy.savez(file, X=X, y=y), or a sparse matrix as LIBSVM text."
    )


def _arrow(cells: NDArray[Any]) -> pa.Array:
    return pa.array(cells.astype(np.float64) if cells.dtype.kind in "iuf" else cells.astype(str))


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
    check_shape(text.count(b"\n") + 1, 0)
    statements = _statements(text)
    parsed = _parse_libsvm(statements)
    if parsed is None:
        raise _libsvm_fault(statements)
    X, codes = parsed
    check_shape(len(codes), X.shape[1], MOST_SPARSE_COLUMNS)
    rows, cells = np.array([number for number, _ in statements]), X.shape[0] * X.shape[1]

    # Dense data in this format must give what the same data gives as CSV.
    if cells <= MOST_CELLS and (X.shape[1] <= NARROW or X.nnz >= DENSE_SHARE * cells):
        columns = [_column(None, index, _arrow(x)) for index, x in enumerate(X.toarray().T)]
        columns.append(_column("label", len(columns), _arrow(codes)))
        return Sheet(columns, rows, label=X.shape[1])
    return Sheet([_column("label", 0, _arrow(codes))], rows, label=0, matrix=X)


def _parse_libsvm(statements: list[tuple[int, bytes]]) -> tuple[sparse.csr_array, Any] | None:
    from sklearn.datasets import load_svmlight_file

    try:
        X, codes = load_svmlight_file(BytesIO(b"\n".join(line for _, line in statements)))
    except (ValueError, OverflowError):
        return None
    return (sparse.csr_array(X), codes) if np.all(np.abs(X.data) <= LARGEST) else None


def _libsvm_fault(statements: list[tuple[int, bytes]]) -> UserError:
    """scikit-learn does not say where a file is wrong, so halve it until one token is left."""
    while len(statements) > 1:
        first, second = statements[: len(statements) // 2], statements[len(statements) // 2 :]
        statements = second if _parse_libsvm(first) else first
    number, line = statements[0]
    tokens = line.split()
    end = bisect_left(
        range(len(tokens)), True, key=lambda n: not _parse_libsvm([(0, b" ".join(tokens[: n + 1]))])
    )
    return UserError(
        f"Row {number:,} has {quote(tokens[end].decode())}. A LIBSVM row is a numeric label, "
        "then column:number pairs in rising order of column."
    )
