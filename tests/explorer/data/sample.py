"""A small table such as a user might bring."""

import numpy as np
import pandas as pd


def patients(rows=40):
    rng = np.random.default_rng(0)
    weight = rng.normal(75, 12, rows).round(1)
    return pd.DataFrame(
        {
            "weight": weight,
            "température": rng.normal(37, 0.6, rows).round(2),
            "visits": rng.integers(0, 9, rows),
            "town": rng.choice(["Köln", "Delft", "Orléans"], rows),
            "outcome": np.where(weight + rng.normal(0, 6, rows) > 75, "ill", "well"),
        }
    )


def as_csv(frame, encoding="utf-8", **options):
    return frame.to_csv(**{"index": False, "lineterminator": "\n"} | options).encode(encoding)
