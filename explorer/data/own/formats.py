"""Which format a table has. Its content decides, since extensions are often wrong."""

import gzip
import re
from dataclasses import replace
from io import BytesIO
from typing import Any
from zipfile import ZipFile

import charset_normalizer

from explorer.data.own import arrays
from explorer.data.own.delimited import read_delimited
from explorer.data.own.limits import MOST_FILE_BYTES, check_bytes
from explorer.data.own.sheet import Sheet, choose_sheet
from explorer.settings import Reading, UserError, named, quote

FILLER = b"\n\t ,;\x1a"
ENCODINGS = ["utf_8", "utf_16", "cp1252"]
GZIP, ZIP = b"\x1f\x8b", b"PK\x03\x04"
JSON_OR_DOCUMENT = re.compile(rb'\s*(\[\s*[\[{]|\{\s*"|<[?!]|<html|<table|%PDF)')
NO_TABLE = re.compile(r"(.*/)?(\..*|readme.*|licen[cs]e.*|index|)|.*\.(names|md|pdf)", re.I)
UNREADABLE = (
    "It is not a table that can be read. Save it as CSV or TSV, or as xlsx, Parquet, ARFF, "
    "LIBSVM text, npz or MATLAB's version 7, without a password."
)


def read_sheet(data: Any, reading: Reading, wrappers: int = 0) -> Sheet:
    if not isinstance(data, bytes):
        return arrays.from_memory(data)
    if wrappers > 2:
        raise UserError(UNREADABLE)
    try:
        if data.startswith(GZIP):
            check_bytes(len(data := gzip.open(BytesIO(data)).read(MOST_FILE_BYTES + 1)))  # noqa: SIM115
            return read_sheet(data, reading, wrappers + 1)
        if data.startswith(ZIP):
            return _read_archive(data, reading, wrappers)
        if data.startswith(b"PAR1\x15"):
            return arrays.read_parquet(data)
        if data.startswith(b"MATLAB 5"):
            return arrays.read_mat(data, reading.label)
    except UserError:
        raise
    except Exception as error:  # the libraries raise errors of a dozen unrelated kinds
        raise UserError("It is damaged or cut short. Save or copy it again.") from error

    text, encoding = _decoded(data, reading.encoding)
    if re.search(rb"(?im)^\s*@relation\s", text[:100_000]):
        sheet = arrays.read_arff(text)
    elif arrays.is_libsvm(text):
        sheet = arrays.read_libsvm(text)
    else:
        sheet = read_delimited(text, reading.label)
    assumed = f"assumed the encoding {encoding} ({named('encoding')} sets another)"
    return replace(sheet, remarks=[assumed] * (encoding == "cp1252") + sheet.remarks)


def _read_archive(content: bytes, reading: Reading, wrappers: int) -> Sheet:
    with ZipFile(BytesIO(content)) as archive:
        # zipfile never unpacks more of a member than the size stated here.
        check_bytes(sum(member.file_size for member in archive.infolist()))
        names = archive.namelist()
        if all(name.endswith(".npy") for name in names):
            return arrays.read_npz(content, reading.label)
        if "xl/workbook.xml" in names:
            from explorer.data.own.workbook import read_workbook  # openpyxl is slow to import

            return read_workbook(content, reading)
        tables = [name for name in names if not NO_TABLE.fullmatch(name)]
        if not tables or any(name.endswith(".xml") for name in names):
            raise UserError(UNREADABLE)
        name = choose_sheet(reading.sheet if len(tables) > 1 else None, names, tables)
        return read_sheet(archive.read(name), reading, wrappers + 1)


def _decoded(content: bytes, encoding: str | None) -> tuple[bytes, str]:
    """The content as UTF-8 with \\n between the lines, and the encoding if it was assumed."""
    try:
        if encoding:
            text, encoding = content.decode(encoding).encode(), ""
        else:
            # With no sample to judge, the first encoding that fits wins. The library's judgement
            # is made for prose, and takes a UTF-8 table full of symbols for Windows-1252.
            found = charset_normalizer.from_bytes(
                content, steps=1, chunk_size=0, cp_isolation=ENCODINGS, preemptive_behaviour=False
            ).best()
            encoding = found.encoding if found else ""
            text = content if encoding == "utf_8" else str(found or "\0").encode()
    except (LookupError, UnicodeError):
        raise UserError(
            f"It is not text in {quote(encoding)}. Give {named('encoding')} the name of its "
            "encoding, such as utf-8, cp1251, gbk or shift-jis."
        ) from None
    text = text.removeprefix("\ufeff".encode())
    if b"\0" in text or JSON_OR_DOCUMENT.match(text):
        raise UserError(f"{UNREADABLE} If it is text, give its {named('encoding')}.")
    if b"\r" in text:
        text = text.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if not text.lstrip(FILLER):
        raise UserError("It is empty.")
    # Spreadsheets may add a million rows of bare separators.
    if not text[text.rfind(b"\n", 0, -1) + 1 :].strip(FILLER):
        text = text[: text.find(b"\n", len(text.rstrip(FILLER))) + 1 or None]
    return text, encoding
