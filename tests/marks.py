"""Which tests `make test` leaves to `make test-long`."""

import pytest


def first_is_quick(cases):
    """The cases of a sweep, for `parametrize`. All but the first are marked as long."""
    first, *rest = (case if isinstance(case, tuple) else (case,) for case in cases)
    return [pytest.param(*first), *(pytest.param(*case, marks=pytest.mark.long) for case in rest)]
