"""Keeps the warnings that were found before an error, since one of them may name its cause."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from cartsmith.base.errors import CartsmithError, Problem


@contextmanager
def keeping_warnings(so_far: Callable[[], Iterable[Problem]]) -> Iterator[None]:
    """Puts them before the problems of an error, unless it has them already."""
    try:
        yield
    except CartsmithError as error:
        new = (each for each in dict.fromkeys(so_far()) if each not in error.problems)
        error.problems = (*new, *error.problems)
        raise
