"""Puts faults into words."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

from cartsmith.base.errors import Problem
from cartsmith.rom.header import BANK_SIZE
from cartsmith.toolchain import bank_checks as checks
from cartsmith.toolchain.bank_checks.fault import Fault
from cartsmith.toolchain.bank_checks.program import Piece, Place
from cartsmith.toolchain.bank_checks.source_lines import SourceText
from cartsmith.toolchain.banking import BANKREF_LABEL

_SWITCHES = (
    *("SWITCH_ROM", "SWITCH_ROM_MBC1", "SWITCH_ROM_MBC5", "rROMB0", "_rROMB0"),
    *("0x2000", "0x2100", "$2000", "$2100"),
)


def problems_for(faults: Iterable[Fault], root: Path) -> list[Problem]:
    """One for each check, function and target."""
    text_of = cache(lambda source: SourceText(root / source))
    warnings: dict[tuple[str, str, str, str], Problem] = {}
    for fault in faults:
        source, target = fault.piece.module.object.source, fault.target
        user = "" if fault.at is None else fault.piece.extent(fault.at)[0].name
        used = _label(target) if isinstance(target, Place) else fault.through
        names = [_in_c(name) for name in (used, user) if name]
        key = (source, fault.check, user, used)
        if key in warnings:
            continue
        text = text_of(source)
        if user and text.is_data(user):  # A byte and a pointer can be the same as a whole function.
            continue
        if fault.check == checks.NO_BANK:
            line = text.line_of(used)
        elif fault.at is None:  # A vector. In C, that comes after the handler's definition.
            line = text.last_line_with(used) if text.is_c else text.line_of("", used)
        else:
            line = text.line_of(user, *([used] if used else _SWITCHES))
        cause, cure = _words(fault, _shown(user), _shown(used))
        hint = f"{cure}. If it is safe, add `silence: [{[*names, fault.check][0]}]` to cart.yaml"
        warnings[key] = Problem.warning(
            cause, text.file, line, hint=hint, check=fault.check, symbols=(*names, used, user)
        )
    return sorted(warnings.values(), key=lambda each: (str(each.file), each.line or 0))


def _words(fault: Fault, user: str, used: str) -> tuple[str, str]:
    """The cause and the cure."""
    piece, target, helper = fault.piece, fault.target, _in_c(fault.through)
    subject = f"{user}, in bank {piece.bank},"
    if not isinstance(target, Place):
        bank = target.bank if isinstance(target, Piece) else target
        to = "another bank" if bank is None else f"bank {bank}"
        chance = ", which is its own only by chance" if bank == piece.bank else ""
        if helper:
            cause = f"{subject} calls {helper}, which switches to {to}{chance} and not back"
            return cause, f"let {helper} save CURRENT_BANK, and switch back before it returns"
        cause = f"{subject} switches to {to} under its own code{chance}"
        return cause, f"make {user} NONBANKED, and let it switch back before it returns"

    home = f"bank {target.piece.bank}"
    if target.piece.module is not piece.module:
        home += f" ({target.piece.module.object.source})"
    if fault.check == checks.MISSING_BANKED:
        cause = f"{subject} calls {used} as a plain function, but it is BANKED, in {home}"
        return cause, f"add BANKED to the prototype of {used} that this file sees"
    if fault.check == checks.BANKED_HANDLER:
        cause = f"the interrupt handler {used} is in {home}, and must be in bank 0"
        return f"{cause}: any bank may be in view when it runs", f"make {used} NONBANKED"
    if fault.check == checks.NO_BANK:
        cause = (
            f"{used} is BANKED but in no bank, so a call makes MBC5 show bank 0 at ${BANK_SIZE:X}, "
            "in place of bank 1 or of the caller's bank"
        )
        return cause, "remove BANKED, or move its file with `#pragma bank 255`"
    if piece.bank == target.piece.bank:
        home += ", where automatic placement has put them together only by chance"
    if fault.check == checks.PLAIN_CALL:
        cure = f"make {used} BANKED, in its definition and its prototype"
        return (
            f"{subject} makes a plain call to {used}, in {home}",
            f"{cure}, or give both files one fixed bank",
        )
    reads = f"lets {helper} read" if helper else "reads"
    cure = "read it in a NONBANKED function that switches to its bank and back"
    return f"{subject} {reads} {used}, in {home}", f"{cure}, or give both files one fixed bank"


def _label(place: Place) -> str:
    """An address in the same object may lie inside an array."""
    is_known = place.name and not place.name.startswith(BANKREF_LABEL)
    return place.name if is_known else place.piece.extent(place.offset)[0].name


def _shown(name: str) -> str:
    return _in_c(name) or "a static of this object"


def _in_c(name: str) -> str:
    return name.removeprefix("_")
