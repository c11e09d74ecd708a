"""Memory that has two owners. The linker keeps nothing out of the way of a fixed address."""

from collections.abc import Iterator
from typing import NamedTuple

from cartsmith.base.errors import Problem
from cartsmith.rom.header import RAM_BANK_KIB, SMALLEST_ROM
from cartsmith.rom.usage import ROM, SRAM, STACK_RESERVE
from cartsmith.toolchain.check_names import AT_OVERLAP, STACK_ROOM
from cartsmith.toolchain.checks.linked_game import LinkedGame, in_c
from cartsmith.toolchain.objects.layout import ADDRESS_MASK, BANK_SHIFT, SRAM_START
from cartsmith.toolchain.objects.object_file import Object

SRAM_ADDRESSES = range(SRAM_START, 0xC000)
# Where <cartsmith/save.h> keeps the save. `kit_save.py` guards it.
KIT_SAVE = "_cs_save_slots"

_WORK_RAM, _SWITCHABLE_WORK_RAM = range(0xC000, 0xE000), range(0xD000, 0xE000)
_SWITCHES_WORK_RAM = ("_SVBK_REG", "_rSVBK", "_rSMBK")
_STACK, _SPRITES, _SPRITE_COPIER = ".STACK", "_shadow_OAM", ".refresh_OAM"
# What the start-up code places by a number alone: the bytes below and above that, and the words.
_SYSTEM = {
    _STACK: (STACK_RESERVE, 0, f"the first {STACK_RESERVE} bytes of the stack"),
    _SPRITES: (0, 160, "shadow_OAM, the table of sprites"),
    _SPRITE_COPIER: (0, 10, "the routine that copies the sprites"),
}
_MOVE_SYSTEM = "place them apart, with -Wl-b_DATA, -Wl-g_shadow_OAM and -Wl-g.STACK"
_MOVE_VARIABLE = "leave out the address, or choose one that the .map shows to be free"
_NAMED = 3


class Span(NamedTuple):
    """Bits 16 and up of `start` are a bank of SRAM. `owner` is the object that chose it."""

    name: str
    start: int
    size: int
    owner: Object | None = None

    @property
    def end(self) -> int:
        return self.start + self.size

    def __str__(self) -> str:
        first, last = self.start & ADDRESS_MASK, (self.end - 1) & ADDRESS_MASK
        words = _SYSTEM[self.name][2] if self.name in _SYSTEM else in_c(self.name)
        return f"{words} (${first:04X}{f' to ${last:04X}' * (last != first)})"


def fixed_variables(game: LinkedGame) -> list[Span]:
    """C's `__at`, and what assembly reserves at an address."""
    spans = [Span(*fixed, each) for each, facts in game.compiled for fixed in facts.fixed]
    for each in game.objects:
        for area in each.areas:
            if area.fixed_at is None or not area.size or area.has_contents:
                continue
            if area.fixed_at & ADDRESS_MASK >= SMALLEST_ROM or area.name.startswith("_DABS"):
                first = min(area.labels, key=lambda label: label.offset, default=None)
                spans.append(
                    Span(first.name if first else area.name, area.fixed_at, area.size, each)
                )
    return [span for span in spans if span.name not in _SYSTEM]


def check_overlaps(game: LinkedGame) -> Iterator[Problem]:
    fixed, system = fixed_variables(game), _system(game)
    placed = _placed(game, fixed)
    for number, span in enumerate(system):
        # The start-up code may have a label of its own there.
        others = [other for other in placed if other.start != span.start or span.name == _STACK]
        if hit := _hit(span, [*others, *system[:number]]):
            yield _overlap(game, span, hit, _MOVE_SYSTEM)
    for number, span in enumerate(fixed):
        if span.start < SMALLEST_ROM:
            # A single byte is one of the mapper's registers.
            if span.size > 1:
                cause = f"{span} lies in ROM, where a write changes nothing or switches a bank"
                hint = "make it `const`, or give it an address in RAM"
                yield game.warning(AT_OVERLAP, cause, hint, span.owner, span.name)
        elif not _may_be_in_another_bank(game, span):
            # Two names for one address are meant as such.
            others = [other for other in fixed[:number] if other.start != span.start]
            if hit := _hit(span, [*system, *placed, *others]):
                yield _overlap(game, span, hit, _MOVE_VARIABLE)


def check_stack_room(game: LinkedGame) -> Iterator[Problem]:
    top = game.addresses.get(_STACK, 0)
    if top - 1 not in _WORK_RAM or not any(facts.frames for facts in game.facts):
        return
    fixed = fixed_variables(game)
    spans = [*_placed(game, fixed), *(s for s in fixed if not _may_be_in_another_bank(game, s))]
    below = [span for span in spans if span.start in _WORK_RAM and span.end <= top]
    last = max(below, key=lambda span: span.end, default=None)
    for each, facts in game.compiled:
        for function, size in facts.frames.items():
            if last and size > top - last.end:
                cause = (
                    f"the variables of {in_c(function)} take {size:,} bytes of the stack, "
                    f"which has {top - last.end:,} above {last}"
                )
                hint = "make them smaller, or make read-only tables `static const`"
                yield game.warning(STACK_ROOM, cause, hint, each, function)


def _system(game: LinkedGame) -> list[Span]:
    spans = [
        Span(name, game.addresses[name] - below, below + above)
        for name, (below, above, _) in _SYSTEM.items()
        if name in game.addresses
    ]
    # A stack in HRAM is smaller, by a measure that only the game knows.
    return [span for span in spans if span.name != _STACK or span.start in _WORK_RAM]


def _placed(game: LinkedGame, fixed: list[Span]) -> list[Span]:
    """The variables that the linker placed, and the start-up code's."""
    owners = {id(span.owner): span.owner for span in fixed if span.owner}
    chosen = {
        (label.name, label.offset & ADDRESS_MASK)
        for owner in owners.values()
        for area in owner.areas
        if area.fixed_at is not None
        for label in area.labels
    }
    return [
        Span(each.name, each.address | (region.kind == SRAM and each.bank << BANK_SHIFT), each.size)
        for region in game.usage.regions
        if region.kind != ROM
        for each in region.symbols
        if each.size
        and each.name not in _SYSTEM
        and each.name != KIT_SAVE
        and (each.name.partition("@")[0], each.address) not in chosen
    ]


def _may_be_in_another_bank(game: LinkedGame, span: Span) -> bool:
    """An address does not say which bank of RAM the game will have in view."""
    if span.start in SRAM_ADDRESSES:
        return game.cartridge.ram_kib > RAM_BANK_KIB
    return span.start in _SWITCHABLE_WORK_RAM and not game.references.isdisjoint(_SWITCHES_WORK_RAM)


def _hit(span: Span, others: list[Span]) -> list[Span]:
    return [other for other in others if other.start < span.end and span.start < other.end]


def _overlap(game: LinkedGame, span: Span, hit: list[Span], hint: str) -> Problem:
    more = f" and {len(hit) - _NAMED} more" * (len(hit) > _NAMED)
    cause = f"{span} overlaps {', '.join(map(str, hit[:_NAMED]))}{more}"
    return game.warning(AT_OVERLAP, cause, hint, span.owner, span.name, *(s.name for s in hit))
