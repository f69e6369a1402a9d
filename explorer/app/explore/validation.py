"""Settings that are valid by themselves, but do not fit the pool that they name."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from explorer.app.state.link import Link
from explorer.data import Source
from explorer.settings import UserError
from explorer.trial import Trial, make_trial


def trial_of(source: Source, link: Link) -> Trial:
    return make_trial(source, link.view.run, link["trial"])


def valid_trial(source: Source, link: Link) -> tuple[Trial, Link, list[str]]:
    """The link's trial. Edits and starting points that do not fit are left out, and named."""
    with suppress(UserError):
        return trial_of(source, link), link, []
    problems: list[str] = []
    valid = link.with_(edits=(), start=None)
    in_plane = trial_of(source, valid).plane is not None
    for edit in link["edits"] if in_plane else link["edits"][:1]:
        if _holds(problems, trial_of, source, more := valid.with_(edits=[*valid["edits"], edit])):
            valid = more
    if _holds(problems, trial_of, source, more := valid.with_(start=link["start"])):
        valid = more
    return trial_of(source, valid), valid, problems


def valid_points(trial: Trial, link: Link) -> tuple[Link, list[str]]:
    """The link without the picks and the probe that name no unlabelled point of the pool."""
    problems: list[str] = []
    start = trial.ids[list(trial.start)].tolist()
    picks = [point for point in link["picks"] if _holds(problems, trial.positions, [point])]
    problems += [f"Point {p} starts labelled, so it is not a pick." for p in picks if p in start]
    link = link.with_(picks=[point for point in picks if point not in start])
    if isinstance(link.probe, int) and not _holds(problems, trial.positions, [link.probe]):
        link = link.with_(probe=None)
    return link, problems


def _holds(problems: list[str], attempt: Callable[..., Any], *arguments: Any) -> bool:
    try:
        attempt(*arguments)
    except UserError as problem:
        problems.append(str(problem))
        return False
    return True
