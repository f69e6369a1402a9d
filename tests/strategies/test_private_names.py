"""What we rely on in numba beyond its documented interface, where a loss would raise no error.

The rest fails aloud: imports from `numba.core`, the methods of its code generator's context, and
`_validate_data` and `_transform_candidates` of scikit-activeml. We use none of scikit-learn's.
"""

from pathlib import Path

import pytest
from numba import njit
from numba.core import event

from strategies import startup
from strategies.kernels import lanes, sums
from strategies.usercode.fingerprint import fingerprint


def test_an_option_that_numba_does_not_know_is_an_error():
    """So `_nrt`, `no_cpython_wrapper` and `no_cfunc_wrapper` cannot come to be ignored."""
    with pytest.raises(KeyError, match="_gone"):
        njit(_gone=False)(lambda: 0)()


def test_a_kernel_is_filed_under_the_hash_of_all_the_kernels():
    """Or else an edit to a helper in another file would leave a stale kernel in use."""
    startup.warm_up()
    assert list(Path(sums.sum_loss.stats.cache_path).glob(f"sums.sum_loss_{lanes._SOURCES}*.nbi"))


def test_compiling_a_kernel_is_announced(capsys):
    def kernel():
        return 0

    kernel.__module__ = sums.__name__
    with event.install_listener("numba:compile", startup._CompileNotice()):
        njit(kernel)()
    assert "compiling the fast kernels" in capsys.readouterr().err


def test_a_users_compiled_function_is_known_by_its_code():
    """It is found as `py_func` among the object's own attributes."""
    once, again, other = njit(lambda x: x + 1), njit(lambda x: x + 1), njit(lambda x: x + 2)
    assert fingerprint(once) == fingerprint(again) != fingerprint(other)
