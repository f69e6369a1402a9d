"""The source files: where they are kept, and how they get there."""

import hashlib
import os
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import platformdirs

from explorer.data.recipes import declared
from explorer.settings import UserError

TIMEOUT_SECONDS = 20


@dataclass(frozen=True)
class Download:
    """One source file. Its addresses are tried in order."""

    file: str
    sha256: str
    addresses: tuple[str, ...]

    @property
    def path(self) -> Path:
        return data_folder() / self.file

    @property
    def is_cached(self) -> bool:
        return os.path.isfile(self.path)

    def is_original(self) -> bool:
        with self.path.open("rb") as content:
            return hashlib.file_digest(content, "sha256").hexdigest() == self.sha256

    def fetch(self) -> Path:
        """The file's path. One that is already there is never replaced."""
        if self.is_cached:
            return self.path
        print(f"Downloading {self.file} to {self.path.parent}", file=sys.stderr)
        failures = []
        for address in self.addresses:
            try:
                self._retrieve(address)
                return self.path
            except (OSError, ValueError) as error:
                failures.append(f"{address} ({_cause(error)})")
        raise UserError(
            f"Could not download {self.file} from {' or '.join(failures)}.\n"
            f"Get it another way and save it as {self.path}, "
            "or set PREFMAP_DATA to a folder that has it."
        )

    def _retrieve(self, address: str) -> None:
        import pooch

        pooch.get_logger().setLevel("WARNING")
        pooch.retrieve(
            address,
            f"sha256:{self.sha256}",
            fname=self.path.name,
            path=self.path.parent,
            downloader=pooch.HTTPDownloader(
                progressbar=sys.stderr.isatty(), timeout=TIMEOUT_SECONDS, chunk_size=1 << 14
            ),
        )


def _cause(error: OSError | ValueError) -> str:
    from requests import exceptions

    match error:
        case exceptions.HTTPError() if error.response is not None:
            return f"HTTP {error.response.status_code}"
        case exceptions.ChunkedEncodingError():
            return "the transfer broke off"
        case exceptions.RequestException():
            return "no connection"
        case OSError():
            return f"cannot write there: {error.strerror or 'Permission denied'}"
    return "wrong checksum"


def data_folder() -> Path:
    chosen = os.environ.get("PREFMAP_DATA")
    return Path(chosen).expanduser() if chosen else platformdirs.user_cache_path("prefmap") / "data"


@cache
def downloads() -> dict[str, Download]:
    return {
        line["file"]: Download(line["file"], line["sha256"], tuple(line["addresses"].split()))
        for line in declared("sources.tsv")
    }
