"""Holds each call of printf and its kin to the way that GBDK reads a format."""

import re
from collections.abc import Iterator

from cartsmith.toolchain.compile.facts.print_calls import (
    BYTE,
    CONVERSION,
    LONG,
    WORD,
    Call,
    print_calls,
)

# The bytes that each conversion takes.
_PRINTF = dict.fromkeys(("d", "u", "x", "X", "s"), WORD)
_PRINTF |= dict.fromkeys(("hd", "hu", "hx", "hX", "c"), BYTE)
_TAKES = {
    "printf": _PRINTF,
    "sprintf": _PRINTF,
    "EMU_printf": _PRINTF | {"c": WORD},
    "gprintf": {"c": BYTE, "d": BYTE, "o": BYTE, "x": BYTE, "u": WORD, "s": WORD},
}
# The emulator reads this one's format, and may know more than GBDK's header says.
_BY_THE_EMULATOR = "EMU_printf"
_PARTS = re.compile(r"%([^A-Za-z%]*)(.*)")
# printf skips these, and prints just what they ask for.
_NEEDLESS_WIDTH = re.compile(r"%(0?1h?[duc]|04[xX]|02h[xX])")
_COUNTS = {BYTE: "one byte", WORD: "two bytes", LONG: "four bytes"}


def misprints(text: bytes, assembly: bytes) -> Iterator[tuple[str, str, int, str, str]]:
    """The first fault of each call, as `Facts` keeps it."""
    source, code = "\n" + text.decode("latin-1"), assembly.decode("latin-1").replace("\r", "")
    calls = print_calls(source, code, ["sprintf"], "|".join(_TAKES))
    for call in sorted(calls, key=lambda call: (call.file, call.line)):
        if fault := _fault(call):
            shown = call.format.encode("latin-1").decode(errors="replace")
            cause = f'in {call.function}\'s "{shown}", {fault[0]}'
            yield call.function, call.file, call.line, cause, fault[1]


def _fault(call: Call) -> tuple[str, str] | None:
    """The cause and the cure."""
    takes = _TAKES[call.function]
    conversions = [each for each in CONVERSION.findall(call.format) if each != "%%"]
    wanted = []
    for conversion in conversions:
        width, letters = _PARTS.findall(conversion)[0]
        if letters not in takes:
            if call.function == _BY_THE_EMULATOR:
                return None
            if not letters:
                return "a % starts no conversion that GBDK knows", "a percent sign is %%"
            known = " ".join(f"%{each}" for each in takes)
            more = "; ltoa and ultoa write a long as text" if "l" in letters else ""
            return f"GBDK has no {conversion}", f"it has {known}{more}"
        is_skipped = call.function != "gprintf" and _NEEDLESS_WIDTH.fullmatch(conversion)
        if width and not is_skipped and call.function != _BY_THE_EMULATOR:
            cause = f"GBDK has no widths or flags, so {conversion} does not print as in standard C"
            return cause, f"write %{letters}, and pad the text yourself"
        wanted.append(takes[letters])
    return _wrong_arguments(call, conversions, wanted)


def _wrong_arguments(
    call: Call, conversions: list[str], wanted: list[int]
) -> tuple[str, str] | None:
    if len(call.sizes) < len(wanted):
        return f"{conversions[len(call.sizes)]} has no argument", "give it one"
    for number, (takes, size) in enumerate(zip(wanted, call.sizes, strict=False), 1):
        if size is None:
            break
        # The low byte comes first, so a widened last argument does no harm.
        if size != takes and not (number == len(wanted) and size == WORD):
            cause = (
                f"{conversions[number - 1]} takes {_COUNTS[takes]}, "
                f"but value {number} is passed as {_COUNTS[size]}"
            )
            if takes == BYTE:
                return cause, "cast a plain variable to one byte in the call: `(uint8_t)name`"
            return cause, "cast it to `uint16_t` or `int16_t`"
    excess = 0 if call.total is None else call.total - sum(wanted)
    if len(call.sizes) == len(wanted) and (excess < 0 or excess > 1):
        cause = f"the format takes {sum(wanted)} bytes, but the values are passed as {call.total}"
        return cause, "cast each to the size of its conversion; a long has four bytes"
    return None
