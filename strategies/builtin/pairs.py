"""The criterion × rule pairs that have a name in the literature."""

import strategies.builtin.criteria
import strategies.builtin.rules  # noqa: F401 (both register what the table names)
from strategies.registry import STRATEGIES, compose

ERROR, LOSS, VARIANCE = "error reduction", "minimum loss increase", "variance reduction"

# fmt: off
PAIRS = [
    # Roy and McCallum 2001
    ("eer", "entropy", "expected", ERROR,
     "Asks where the answer is expected to leave the pool least uncertain."),
    # Yang and Loog 2016
    ("ueer", "entropy", "weighted", ERROR,
     "EER, judged by the worse label after weighting each by its probability."),
    # Guo and Greiner 2007
    ("maxer", "entropy", "best", ERROR,
     "Asks where the luckier answer would leave the pool least uncertain."),
    # Guo and Schuurmans 2007
    ("ceer", "combined", "best", ERROR,
     "Asks where the luckier answer would leave the least labelled loss plus pool uncertainty."),
    # Yang and Loog 2016, an ablation
    ("eer-worst", "entropy", "worst", ERROR,
     "Asks where even the worse answer would leave the pool least uncertain."),
    # Yang and Loog 2016
    ("mli", "objective", "worst", LOSS,
     "Asks where even the worse answer would raise the training objective least."),
    # Yang and Loog 2016
    ("umli", "loss", "weighted", LOSS,
     "MLI on the loss alone, with each label weighted by its probability."),
    # Yang and Loog 2016, an ablation
    ("mli-expected", "objective", "expected", LOSS,
     "Asks where the answer is expected to raise the training objective least."),
    # Schein and Ungar 2007
    ("evr", "variance", "expected", VARIANCE,
     "Asks where the answer is expected to leave the pool's predictions least variable."),
]
# fmt: on

for name, criterion, rule, family, summary in PAIRS:
    STRATEGIES[name] = compose(criterion, rule, name, family, summary)
