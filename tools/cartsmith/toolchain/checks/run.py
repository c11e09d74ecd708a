"""Runs every check of a link. To add one, list it here and give it a name in `check_names.py`.

They run at every link, so each first looks at the symbols, and reads code only if it must.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from cartsmith.base.errors import Problem
from cartsmith.toolchain.check_names import GBDK_DIFFERENCE, PRINTF_ARGUMENTS
from cartsmith.toolchain.checks.cartridge import check_header, check_saved_variables
from cartsmith.toolchain.checks.handler_count import check_handler_count
from cartsmith.toolchain.checks.interrupts import check_enabled, check_vectors
from cartsmith.toolchain.checks.kit_save import check_kit_save
from cartsmith.toolchain.checks.linked_game import LinkedGame
from cartsmith.toolchain.checks.overlaps import check_overlaps, check_stack_room
from cartsmith.toolchain.checks.songs import check_song_tempo
from cartsmith.toolchain.objects.banking import switching_warnings, uses_banks
from cartsmith.toolchain.programs.installation import GBDK


def problems_of(game: LinkedGame) -> list[Problem]:
    return [problem for check in _CHECKS for problem in check(game)]


def _check_banks(game: LinkedGame) -> Iterator[Problem]:
    mapper = game.cartridge.mapper
    yield from switching_warnings(game.objects, mapper)
    if uses_banks(game.objects):
        from cartsmith.toolchain.checks.banks.run import bank_problems

        yield from bank_problems(game.program, mapper, game.usage, game.root)


def _check_without_gbdk(game: LinkedGame) -> Iterator[Problem]:
    if game.toolchain.name == GBDK:
        return
    from cartsmith.toolchain.fallback.differences.calls import check_calls
    from cartsmith.toolchain.fallback.differences.hram import check_hram
    from cartsmith.toolchain.fallback.differences.library import check_library

    compiled = len(game.facts)
    yield from check_calls(game.objects[:compiled], game.objects[compiled:], game.root)
    yield from (replace(each, check=GBDK_DIFFERENCE) for each in check_hram(game.objects))
    yield from check_library(game.toolchain, game.objects)


def _check_formats(game: LinkedGame) -> Iterator[Problem]:
    """The compile found these. They stand unless the game has its own version of the function."""
    # A function in a header is compiled once for each file that includes it.
    yield from dict.fromkeys(
        Problem.warning(cause, game.root / file, line, None, hint, PRINTF_ARGUMENTS, (function,))
        for facts in game.facts
        for function, file, line, cause, hint in facts.misprints
        if f"_{function}" not in game.definitions
    )


_CHECKS: tuple[Callable[[LinkedGame], Iterable[Problem]], ...] = (
    _check_without_gbdk,
    _check_banks,
    _check_formats,
    check_overlaps,
    check_stack_room,
    check_saved_variables,
    check_header,
    check_kit_save,
    check_handler_count,
    check_vectors,
    check_enabled,
    check_song_tempo,
)
