"""What a tab has of the user's own. It outlasts a reload, or a connection that drops."""

import secrets
from collections import OrderedDict

from explorer.app.state.running import BackgroundBenchmark
from explorer.app.state.table_form import TableForm
from explorer.data import Table

# The server cannot tell a closed tab from a sleeping one, so it keeps those that came last.
MOST_KEPT = 8

_kept: OrderedDict[str, "OwnData"] = OrderedDict()


class OwnData:
    """Only the tab knows its `key`. It is in the browser's history, and in no link."""

    def __init__(self) -> None:
        self.key = secrets.token_urlsafe()
        self.upload: TableForm | None = None
        self._comparison: tuple[Table, BackgroundBenchmark] | None = None

    @staticmethod
    def find(key: object) -> "OwnData | None":
        return _kept.get(str(key))

    def hold(self, upload: TableForm) -> None:
        self.upload = upload
        self._end_comparison()
        self._keep()

    def start_comparison(self, table: Table, run: BackgroundBenchmark) -> None:
        self._end_comparison()
        self._comparison = table, run
        self._keep()

    def comparison_on(self, table: Table | None) -> BackgroundBenchmark | None:
        comparison = self._comparison
        return comparison[1] if comparison and comparison[0] is table else None

    def _end_comparison(self) -> None:
        if self._comparison:
            self._comparison[1].stop()
        self._comparison = None

    def _keep(self) -> None:
        _kept[self.key] = self
        _kept.move_to_end(self.key)
        if len(_kept) > MOST_KEPT:
            _kept.popitem(last=False)
