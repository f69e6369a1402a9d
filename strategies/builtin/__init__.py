"""The strategies that come with prefmap. Importing a module here registers what it defines."""

from strategies.builtin import adaptive, criteria, direct, fisher, pairs, rules

__all__ = ["adaptive", "criteria", "direct", "fisher", "pairs", "rules"]
