"""What the bytes of rgblink's ROM mean: which are addresses, and which line each came from.

A false alarm costs more than a miss. Assembly may walk over neighbouring labels on purpose, so a
pointer's bounds are its whole section, and only if rgblink was free to put that anywhere. Only ROM
and WRAM have bounds: a game may clear all of SRAM or VRAM from its first label there, and goes from
one label of HRAM to any other by changing the low byte.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from cartsmith.base.errors import CartsmithError
from cartsmith.rom.debug_info import Layout, Pointee, SourceLine, place_of
from cartsmith.rom.header import SMALLEST_ROM
from cartsmith.rom.rgblink import PlacedSection
from cartsmith.rom.symbols import Symbol
from cartsmith.toolchain.compile.rgbds.reader import (
    NONE,
    RELEASES,
    REVISIONS,
    DamagedError,
    Module,
    Op,
    Patch,
    Width,
    read_module,
    revision_of,
)
from cartsmith.toolchain.describe.marks import ASSERTION, MARK, mark_assembly
from cartsmith.toolchain.programs.process import scratch_folder
from cartsmith.toolchain.rgbds.assemble import Assembly

_INSTRUCTION = re.compile(
    r"""([\w.$\#@]*:+|\.\w+\b)? \s*
    (ad[cd]|and|bit|call|[cs]cf|cpl?|daa|dec|[de]i|halt|inc|j[pr]|ld[dhi]?|nop|x?or|pop|push|res
    |reti?|r[lr]c?a?|rst|sbc|set|sla|sr[al]|stop|sub|swap) \b (?!:)""",
    re.IGNORECASE | re.VERBOSE,
)
_BANKED, _BOUNDED = "ROMX", ("ROM0", "ROMX", "WRAM0", "WRAMX")
_SIGNS = {Op.ADD: 1, Op.SUBTRACT: -1}


class PlacedModule(NamedTuple):
    """An object. For each of its sections: the whole one, and the address of this object's part."""

    module: Module
    sections: Sequence[tuple[PlacedSection, int]]

    def place(self, section: int, offset: int) -> int:
        whole, start = self.sections[section]
        return place_of(whole.bank, start + offset)

    def places(self) -> Iterator[range]:
        """All that it fills of the ROM."""
        for number, section in enumerate(self.module.sections):
            if section.data:
                yield range(self.place(number, 0), self.place(number, 0) + section.size)


class Line(NamedTuple):
    places: range
    line: SourceLine
    is_instruction: bool


def place_modules(
    objects: Sequence[bytes], sections: Sequence[PlacedSection]
) -> list[PlacedModule]:
    """The fragments of a section follow each other in the order of the link."""
    by_name, filled, placed = {each.name: each for each in sections}, Counter[str](), []
    if not all(revision_of(data) in REVISIONS for data in objects):
        raise CartsmithError(f"only the objects of RGBDS {RELEASES} can be read")
    try:
        for module in map(read_module, objects):
            parts = []
            for section in module.sections:
                whole = by_name[section.name]
                parts.append((whole, whole.start + filled[section.name]))
                filled[section.name] += section.size * (section.sharing == "FRAGMENT")
            placed.append(PlacedModule(module, parts))
    except (DamagedError, KeyError):
        raise CartsmithError("the objects do not match the map") from None
    return placed


def lay_out(
    game: Sequence[PlacedModule], symbols: Mapping[str, Symbol], image: bytes, *, has_script: bool
) -> Layout:
    """A linker script may put any section next to another on purpose."""
    fixed = {s.name for each in game for s in each.module.sections if s.address != NONE}
    exported = {s.name: (each, s) for each in game for s in each.module.symbols if s.is_exported}
    numbers: dict[Pointee, int] = {}
    origins: dict[int, int] = {}
    for user in game:
        for place, index, added in _addresses_in(user):
            owner, label = user, user.module.symbols[index]
            owner, label = (
                exported.get(label.name, (user, label)) if label.is_imported else (user, label)
            )
            if label.section == NONE:
                continue
            whole, start = owner.sections[label.section]
            address = start + label.value
            if image[place : place + 1] != bytes([(address + added) >> 8 & 0xFF]):
                continue
            symbol = symbols.get(label.name) or Symbol(label.name, whole.bank, address)
            # An address that is written outside its section is meant to be there.
            is_inside = whole.start <= address + added < whole.start + whole.size
            floats = not has_script and whole.name not in fixed
            is_bounded = is_inside and floats and whole.memory in _BOUNDED
            bank = whole.bank * (whole.memory == _BANKED)
            pointee = Pointee((symbol,), bank, whole.start, whole.size if is_bounded else None)
            origins[place] = numbers.setdefault(pointee, len(numbers))
    labels = [each for each in symbols.values() if each.size and not each.is_local]
    return Layout(
        list(numbers),
        origins,
        code=[places for each in game for places in each.places()],
        functions=[each for each in labels if each.address < SMALLEST_ROM],
        has_code_for_zero=any(
            s.address == 0 and s.data for each in game for s in each.module.sections
        ),
    )


def _addresses_in(user: PlacedModule) -> Iterator[tuple[int, int, int]]:
    """The place of each high byte of `Label` or `Label + number`; the label; and that number."""
    for number, section in enumerate(user.module.sections):
        for patch in section.patches:
            if found := _label_in(patch):
                yield user.place(number, patch.offset + (patch.type == Width.WORD)), *found


def _label_in(patch: Patch) -> tuple[int, int] | None:
    terms = list(patch.terms)
    is_high = patch.type == Width.BYTE and terms.pop().op == Op.HIGH
    if not (is_high or patch.type == Width.WORD):
        return None
    added = 0
    while len(terms) > 2 and terms[-2].op == Op.NUMBER and terms[-1].op in _SIGNS:
        added += _SIGNS[terms.pop().op] * terms.pop().number
    is_label = len(terms) == 1 and terms[0].op == Op.SYMBOL and terms[0].number != NONE
    return (terms[0].number, added) if is_label else None


def lines_of(built: PlacedModule, assembly: Assembly) -> list[Line]:
    """In order. The source is assembled again with a mark for each line, which counts only if
    the bytes are the same as before.

    A mark is an assertion that is left to the linker, since the object keeps the place of each.
    Unlike a local label, it may stand where no global label is in scope.
    """
    marked = mark_assembly(assembly.source, assembly.folders, ASSERTION)
    with scratch_folder(assembly.places.root) as (scratch, _):
        (copy := scratch / "marked.asm").write_bytes(marked.text)
        fresh = read_module(assembly.run(copy).data)
    sections = built.module.sections
    if [each.data for each in fresh.sections] != [each.data for each in sections]:
        return []
    marks: dict[int, dict[int, SourceLine]] = {}
    found = (each for each in fresh.assertions if each.message.startswith(MARK))
    numbered = {int(each.message.removeprefix(MARK)): each.patch for each in found}
    for index, at in sorted(numbered.items()):  # Of the lines at one place, the last has the bytes.
        if at.here_section != NONE and sections[at.here_section].data:
            marks.setdefault(at.here_section, {})[at.here_offset] = marked.lines[index]
    lines = []
    for number, by_offset in marks.items():
        starts = sorted(by_offset)
        for start, end in zip(starts, [*starts[1:], sections[number].size], strict=True):
            places, line = (
                range(built.place(number, start), built.place(number, end)),
                by_offset[start],
            )
            lines.append(Line(places, line, bool(_INSTRUCTION.match(line.text))))
    return sorted((each for each in lines if each.places), key=lambda each: each.places.start)
