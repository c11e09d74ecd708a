"""Things that lie in another bank than the one in which they will be looked for."""

from collections.abc import Iterator

from cartsmith.toolchain.check_names import BANK_NUMBER, BANKED_MAIN
from cartsmith.toolchain.checks.banks.fault import Fault
from cartsmith.toolchain.checks.banks.program import Program
from cartsmith.toolchain.objects.bank_numbers import DATA_BANK, FUNCTION_BANK, label_of
from cartsmith.toolchain.objects.banking import MAIN


def check_main(program: Program) -> Iterator[Fault]:
    """The start-up code makes a plain call. Only a bank that the link chose is switched to."""
    main = program.find(MAIN)
    if main and main.piece.bank > 1 and not main.piece.is_automatic:
        yield Fault(BANKED_MAIN, main.piece, None, main, is_sure=True)


def check_bank_numbers(program: Program) -> Iterator[Fault]:
    """BANKREF may be given any name, so only a function's own number is surely meant for it."""
    used = set[str]().union(*(module.object.references for module in program.modules))
    for name, module in program.constants.items():
        if name in used and name.startswith((DATA_BANK, FUNCTION_BANK)):
            place, bank = program.find(label_of(name)), module.object.constants[name]
            if place and place.piece.bank not in (0, bank or 1):
                is_sure = name.startswith(FUNCTION_BANK) and module is place.piece.module
                yield Fault(BANK_NUMBER, place.piece, None, place, name, bank, is_sure)
