"""Runs the checks that apply to a game."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

from cartsmith.base.errors import Problem
from cartsmith.rom.header import BANK_SIZE, Mapper
from cartsmith.rom.usage import ROM, Usage
from cartsmith.toolchain.bank_checks.banked_functions import check_in_no_bank, check_prototypes
from cartsmith.toolchain.bank_checks.far_uses import check_far_uses
from cartsmith.toolchain.bank_checks.flow import instructions
from cartsmith.toolchain.bank_checks.handlers import check_handlers
from cartsmith.toolchain.bank_checks.program import Program
from cartsmith.toolchain.bank_checks.switches import check_switches
from cartsmith.toolchain.objects import Area, Object


def bank_problems(
    game: Sequence[Object],
    automatic: Sequence[Area],
    mapper: Mapper,
    usage: Usage,
    root: Path,
) -> list[Problem]:
    """`automatic` are the areas whose bank the link chose. The sources count from `root`."""
    program = Program(game, automatic)
    faults = list(check_prototypes(program))
    if mapper is not Mapper.NONE and program.banked:
        # A prototype that lacks BANKED makes a plain call too, and is the cause of it.
        explained = {(fault.piece, fault.at) for fault in faults}
        faults += [
            each for each in check_far_uses(program) if (each.piece, each.at) not in explained
        ]
        faults += check_switches(program)
        faults += check_handlers(program)
    used = sum(region.used for region in usage.regions if region.kind == ROM)
    if mapper is Mapper.MBC5 and used > BANK_SIZE:
        faults += check_in_no_bank(program)
    code_of = cache(instructions)
    faults = [
        fault
        for fault in faults
        if fault.at is None or fault.at in code_of(fault.piece.extent(fault.at)[0])
    ]
    if not faults:
        return []
    from cartsmith.toolchain.bank_checks.messages import problems_for

    return problems_for(faults, root)
