import doctest
from importlib import import_module

import pytest

IN_THE_CORE = ("catalogue", "learner", "loop", "registry", "skactiveml.query_strategy")


@pytest.mark.parametrize("module", ["synthetic", *(f"strategies.{name}" for name in IN_THE_CORE)])
def test_the_examples_in_help_are_true(module):
    failed, attempted = doctest.testmod(import_module(module))
    assert failed == 0 < attempted
