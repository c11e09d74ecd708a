"""Turns faults into problems, each at its line."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

from cartsmith.base.errors import Problem, Severity
from cartsmith.toolchain import check_names
from cartsmith.toolchain.checks.banks.fault import Fault
from cartsmith.toolchain.checks.banks.program import Place
from cartsmith.toolchain.checks.banks.source_lines import SourceText
from cartsmith.toolchain.checks.banks.wording import in_c, label, words

_SWITCHES = (
    *("SWITCH_ROM", "SWITCH_ROM_MBC1", "SWITCH_ROM_MBC5", "rROMB0", "_rROMB0"),
    *("0x2000", "0x2100", "$2000", "$2100"),
)


def problems_for(faults: Iterable[Fault], root: Path) -> list[Problem]:
    """One for each check, function and target: an error if any of its faults is sure."""
    text_of = cache(lambda source: SourceText(root / source))
    problems: dict[tuple[str, str, str, str], Problem] = {}
    for fault in sorted(faults, key=lambda each: not each.is_sure):
        source, target = fault.piece.module.object.source, fault.target
        user = "" if fault.at is None else fault.piece.extent(fault.at)[0].name
        used = label(target) if isinstance(target, Place) else fault.through
        if fault.check == check_names.FAR_ARGUMENT:  # A string has no name.
            used = fault.through
        names = [in_c(name) for name in (used, user) if name]
        key = (source, fault.check, user, used)
        if key in problems:
            continue
        text = text_of(source)
        if user and text.is_data(user):  # A byte and a pointer can be the same as a whole function.
            continue
        cause, cure = words(fault, user, used)
        problems[key] = Problem(
            cause,
            text.file,
            _line(fault, text, user, used),
            hint=f"{cure}. If it is safe, add `silence: [{[*names, fault.check][0]}]` to cart.yaml",
            severity=Severity.ERROR if fault.is_sure else Severity.WARNING,
            check=fault.check,
            symbols=(*names, used, user),
        )
    return sorted(problems.values(), key=lambda each: (str(each.file), each.line or 0))


def _line(fault: Fault, text: SourceText, user: str, used: str) -> int | None:
    if fault.at is not None:
        return text.line_of(user, *([used] if used else _SWITCHES))
    if (
        fault.check == check_names.BANKED_HANDLER
    ):  # A vector. In C, it follows the handler's definition.
        return text.last_line_with(used) if text.is_c else text.line_of("", used)
    return text.line_of(used) or text.line_of("", used)
