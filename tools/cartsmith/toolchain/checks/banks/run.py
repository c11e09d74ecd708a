"""Runs the checks that apply to a game."""

from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from cartsmith.base.errors import Problem
from cartsmith.rom.header import BANK_SIZE, Mapper
from cartsmith.rom.usage import ROM, Usage
from cartsmith.toolchain.checks.banks.banked_functions import check_prototypes
from cartsmith.toolchain.checks.banks.far_uses import (
    check_far_arguments,
    check_far_uses,
    check_unswitched,
)
from cartsmith.toolchain.checks.banks.fault import Fault
from cartsmith.toolchain.checks.banks.flow import instructions
from cartsmith.toolchain.checks.banks.handlers import check_handlers, check_unbanked_handlers
from cartsmith.toolchain.checks.banks.places import check_bank_numbers, check_main
from cartsmith.toolchain.checks.banks.program import Program
from cartsmith.toolchain.checks.banks.switches import check_banks_exist, check_switches

_OF_SWITCHABLE_BANKS = (
    check_main,
    check_bank_numbers,
    check_far_uses,
    check_unswitched,
    check_far_arguments,
    check_switches,
    check_handlers,
    check_unbanked_handlers,
)


def bank_problems(program: Program, mapper: Mapper, usage: Usage, root: Path) -> list[Problem]:
    """The sources count from `root`."""
    faults = list(check_prototypes(program, has_mapper=mapper is not Mapper.NONE))
    if mapper is not Mapper.NONE:
        for more in _checks_with_a_mapper(program, mapper, usage):
            # An instruction is blamed once: a prototype that lacks BANKED makes a plain call too.
            explained = {(each.piece, each.at) for each in faults if each.at is not None}
            faults += [each for each in more if (each.piece, each.at) not in explained]
    code_of = cache(instructions)
    faults = [
        fault
        for fault in faults
        if fault.at is None or fault.at in code_of(fault.piece.extent(fault.at)[0])
    ]
    if not faults:
        return []
    from cartsmith.toolchain.checks.banks.doubts import Doubts
    from cartsmith.toolchain.checks.banks.messages import problems_for

    doubts = Doubts(program)
    faults = [each._replace(is_sure=each.is_sure and not doubts.about(each)) for each in faults]
    return problems_for(faults, root)


def _checks_with_a_mapper(
    program: Program, mapper: Mapper, usage: Usage
) -> Iterator[Iterable[Fault]]:
    if program.banked:
        for check in _OF_SWITCHABLE_BANKS:
            yield check(program)
    rom = [region for region in usage.regions if region.kind == ROM]
    count = sum(region.capacity for region in rom) // BANK_SIZE
    # Asked for bank 0, only MBC5 shows it at $4000, where a game with no banks has its second half.
    first = 1 if mapper is Mapper.MBC5 and rom[0].used > BANK_SIZE else 0
    yield check_banks_exist(program, range(first, count))
