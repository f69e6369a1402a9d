"""Which format a file has. Its content decides, since extensions are often wrong."""

import re
from collections.abc import Callable
from io import BytesIO
from zipfile import ZipFile

import charset_normalizer

from explorer.data.own.arrays import is_libsvm, read_libsvm, read_npz, read_parquet
from explorer.data.own.delimited import read_delimited
from explorer.data.own.limits import check_bytes
from explorer.data.own.sheet import Sheet
from explorer.settings import UserError

FILLER = b"\n\t ,;\x1a"
ENCODINGS = ["utf_8", "utf_16", "cp1252"]
JSON_OR_DOCUMENT = re.compile(rb'\s*(\[\s*[\[{]|\{\s*"|<[?!]|<html|<table|%PDF)')
UNREADABLE = (
    "It is not a table that can be read. Save it as CSV or TSV in UTF-8, or as xlsx, Parquet, "
    "LIBSVM text or npz, without compression or a password."
)


def read_sheet(content: bytes, label: str | None) -> Sheet:
    if content.startswith(b"PK\x03\x04"):
        return _unless_damaged(lambda: _read_archive(content, label))
    if content.startswith(b"PAR1\x15"):
        return _unless_damaged(lambda: read_parquet(content))
    text = _text(content)
    return read_libsvm(text) if is_libsvm(text) else read_delimited(text, label)


def _unless_damaged(read: Callable[[], Sheet]) -> Sheet:
    try:
        return read()
    except UserError:
        raise
    except Exception as error:  # the libraries raise errors of a dozen unrelated kinds
        raise UserError("It is damaged or cut short. Save or copy it again.") from error


def _read_archive(content: bytes, label: str | None) -> Sheet:
    with ZipFile(BytesIO(content)) as archive:
        # zipfile never unpacks more of a member than the size stated here.
        check_bytes(sum(member.file_size for member in archive.infolist()))
        names = archive.namelist()
    if all(name.endswith(".npy") for name in names):
        return read_npz(content, label)
    if "xl/workbook.xml" not in names:
        raise UserError(UNREADABLE)
    from explorer.data.own.workbook import read_workbook  # openpyxl is slow to import

    return read_workbook(content, label)


def _text(content: bytes) -> bytes:
    """The content as UTF-8, with \\n between the lines."""
    # With no sample to judge, the first encoding that fits wins. The library's judgement is made
    # for prose, and takes a UTF-8 table full of symbols for Windows-1252.
    decoded = charset_normalizer.from_bytes(
        content, steps=1, chunk_size=0, cp_isolation=ENCODINGS, preemptive_behaviour=False
    ).best()
    text = b"\0" if decoded is None else str(decoded).encode()
    if b"\0" in text or JSON_OR_DOCUMENT.match(text):
        raise UserError(UNREADABLE)
    if b"\r" in text:
        text = text.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if not text.lstrip(FILLER):
        raise UserError("It is empty.")
    # Spreadsheets may add a million rows of bare separators.
    if not text[text.rfind(b"\n", 0, -1) + 1 :].strip(FILLER):
        text = text[: text.find(b"\n", len(text.rstrip(FILLER))) + 1 or None]
    return text
