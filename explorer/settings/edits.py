"""A user's changes to a pool, as plain values."""

from dataclasses import dataclass
from typing import Any

from explorer.settings.errors import UserError, quote
from explorer.settings.kinds import Integer, Kind, Number
from explorer.settings.mentions import named

COORDINATE = Number(-1e15, 1e15)
POINT = Integer(0, 10_000_000)

_PARTS: dict[str, Kind] = {
    "point": POINT,
    "label": Integer(0, 999),
    "x": COORDINATE,
    "y": COORDINATE,
}
_PARTS_OF_ACTION = {
    "pos": ("x", "y"),
    "neg": ("x", "y"),
    "add": ("label", "x", "y"),
    "move": ("point", "x", "y"),
    "flip": ("point",),
    "drop": ("point",),
}


@dataclass(frozen=True)
class Edit:
    """`add` a point of class number `label`, `move` or `drop` one, or `flip` it to the next class.

    `neg` and `pos` add one of the first and of the second class.
    `point` is an id that survives other edits: the pool's points count from 0, and each added
    point takes the next number.
    """

    action: str
    point: int = 0
    x: float = 0.0
    y: float = 0.0
    label: int = 0


class EditKind(Kind):
    """Spelled as the action and its parts, such as `move_17_0.5_-1.25`."""

    def read(self, name: str, value: Any) -> Edit:
        action, *values = (self.spell(value) if isinstance(value, Edit) else str(value)).split("_")
        parts = _PARTS_OF_ACTION.get(action)
        if parts is None or len(parts) != len(values):
            raise UserError(
                f"{named(name)} holds {quote(value)}, which is no edit. "
                "Write pos_X_Y, neg_X_Y, add_CLASS_X_Y, move_POINT_X_Y, flip_POINT or drop_POINT."
            )
        given = zip(parts, values, strict=True)
        return Edit(action, **{part: _PARTS[part].read(name, text) for part, text in given})

    def spell(self, value: Edit) -> str:
        parts = _PARTS_OF_ACTION.get(value.action, ())
        return "_".join([value.action, *(str(getattr(value, part)) for part in parts)])
