"""Settings that are valid by themselves, but do not fit the pool that they name."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from explorer.app.place import Place
from explorer.data import Source
from explorer.settings import Edit, UserError
from explorer.trial import Trial, make_trial
from explorer.trial.editing import apply_edits


def fitting_trial(source: Source, place: Place) -> tuple[Trial, Place, list[str]]:
    """The place's trial. Edits and a starting pair that do not fit are left out, and named."""

    def made(place: Place) -> Trial:
        return make_trial(source, place.view.run, place["trial"])

    with suppress(UserError):
        return made(place), place, []
    problems: list[str] = []
    bare = make_trial(source, place.view.run.unedited(), place["trial"])
    kept: list[Edit] = []
    if bare.plane is None:
        _holds(problems, made, place.with_(start=None))
    else:
        for edit in place["edits"]:
            if _holds(problems, apply_edits, bare.plane, bare.y, [*kept, edit]):
                kept.append(edit)
    place = place.with_(edits=kept)
    if not _holds(problems, made, place):
        place = place.with_(start=None)
    return made(place), place, problems


def fitting_points(trial: Trial, place: Place) -> tuple[Place, list[str]]:
    """The place without the picks and the probe that name no unlabelled point of the pool."""
    problems: list[str] = []
    start = trial.ids[list(trial.start)].tolist()
    picks = [point for point in place["picks"] if _holds(problems, trial.positions, [point])]
    problems += [f"Point {p} starts labelled, so it is not a pick." for p in picks if p in start]
    place = place.with_(picks=[point for point in picks if point not in start])
    if isinstance(place.probe, int) and not _holds(problems, trial.positions, [place.probe]):
        place = place.with_(probe=None)
    return place, problems


def _holds(problems: list[str], attempt: Callable[..., Any], *arguments: Any) -> bool:
    try:
        attempt(*arguments)
    except UserError as problem:
        problems.append(str(problem))
        return False
    return True
