"""The source files: where they are kept, and how they get there."""

import hashlib
import os
import sys
import time
import uuid
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import platformdirs

from explorer.data.definitions import declared
from explorer.settings import UserError

TIMEOUT_SECONDS = 20
PASSING_FAULTS = (429, 500, 502, 503, 504)
PAUSES = (1, 2, 4)  # in seconds, unless the server names its own
LONGEST_PAUSE = 60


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
        from tqdm import tqdm

        self.path.parent.mkdir(parents=True, exist_ok=True)
        # Not by tempfile, whose files only their owner can read.
        part, digest = self.path.with_name(f"{uuid.uuid4().hex}.part"), hashlib.sha256()
        try:
            with part.open("xb") as file, _request(address) as response:
                size = int(response.headers.get("Content-Length", 0))
                with tqdm(total=size, unit="B", unit_scale=True, leave=False, disable=None) as bar:
                    for piece in response.iter_content(1 << 14):
                        digest.update(piece)
                        bar.update(file.write(piece))
            if digest.hexdigest() != self.sha256:
                raise ValueError(digest.hexdigest())
            part.replace(self.path)
        finally:
            part.unlink(missing_ok=True)


def _request(address: str) -> Any:
    """The server's answer. One that is busy is asked again, when it says."""
    import requests
    from urllib3 import Retry
    from urllib3.exceptions import InvalidHeader

    for pause in (*PAUSES, None):
        response = requests.get(address, stream=True, timeout=TIMEOUT_SECONDS)
        if response.ok:
            break
        response.close()
        try:
            wait = Retry().parse_retry_after(response.headers.get("Retry-After", ""))
        except InvalidHeader:
            wait = pause or 0
        if response.status_code not in PASSING_FAULTS or pause is None or wait > LONGEST_PAUSE:
            response.raise_for_status()
        print(f"The server is busy. Trying again in {wait:.0f} s.", file=sys.stderr)
        time.sleep(wait)
    return response


def _cause(error: OSError | ValueError) -> str:
    from requests import exceptions

    match error:
        case exceptions.HTTPError() if error.response is not None:
            status = error.response.status_code
            return f"HTTP {status}" + "; try again later" * (status in PASSING_FAULTS)
        case exceptions.Timeout():
            return f"no answer in {TIMEOUT_SECONDS} s"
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
