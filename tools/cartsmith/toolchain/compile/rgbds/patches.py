"""Works out the bytes that rgbasm left open, and checks the assertions that it left to the link."""

from collections.abc import Iterator
from dataclasses import dataclass

from cartsmith.base.errors import CartsmithError, Problem
from cartsmith.toolchain.check_names import RGBDS_ASSERT
from cartsmith.toolchain.compile.rgbds.messages import Sources, UntranslatableError
from cartsmith.toolchain.compile.rgbds.placement import Placement
from cartsmith.toolchain.compile.rgbds.reader import NONE, Memory, Module, Op, Patch, Term, Width
from cartsmith.toolchain.compile.rgbds.values import (
    AreaStart,
    ByteOf,
    Sum,
    Value,
    address_of,
    bank_of,
    binary,
    bytes_of,
    known,
    unary,
)
from cartsmith.toolchain.objects.banking import AUTOMATIC
from cartsmith.toolchain.objects.layout import ADDRESS_MASK

_HIGH_PAGE = 0xFF00
_RST_OPCODE, _RST_VECTORS = 0xC7, range(0, 0x40, 8)
_JR_LENGTH = 2
_START_AND_SIZE = {
    Memory.ROM0: (0x0000, 0x4000),
    Memory.ROMX: (0x4000, 0x4000),
    Memory.VRAM: (0x8000, 0x2000),
    Memory.SRAM: (0xA000, 0x2000),
    Memory.WRAM0: (0xC000, 0x1000),
    Memory.WRAMX: (0xD000, 0x1000),
    Memory.OAM: (0xFE00, 0xA0),
    Memory.HRAM: (0xFF80, 0x7F),
}


@dataclass(frozen=True)
class Patcher:
    module: Module
    placement: Placement
    sources: Sources

    def contents(self, section: int) -> list[int | ByteOf]:
        """The section's bytes, each a number or something that SDCC's linker can fill in."""
        contents: list[int | ByteOf] = list(self.module.sections[section].data)
        for patch in self.module.sections[section].patches:
            try:
                filling = self._filling(patch)
            except UntranslatableError as error:
                raise self.sources.error(patch.trail, error) from None
            contents[patch.offset : patch.offset + len(filling)] = filling
        return contents

    def check_assertions(self) -> Iterator[Problem]:
        """Yields the warnings, and raises the first error."""
        for assertion in self.module.assertions:
            trail, hint = assertion.patch.trail, None
            try:
                result = known(self._evaluate(assertion.patch))
            except UntranslatableError as error:
                raise self.sources.error(trail, error) from None
            if result:
                continue
            cause = assertion.message or "the assertion failed"
            if result is None:
                cause = "SDCC's linker cannot check an assertion about final addresses"
                hint = "give the section an address, or leave the assertion out"
            if not assertion.only_warns:
                raise CartsmithError([self.sources.problem(trail, cause, hint)])
            yield self.sources.warning(trail, cause, hint, RGBDS_ASSERT)

    def _filling(self, patch: Patch) -> list[int | ByteOf]:
        value, width = self._evaluate(patch), Width(patch.type)
        if width is Width.JR:
            return [_jump_distance(value, self._here(patch))]
        number, bits = known(value), 8 * width.size
        if number is not None and not -(1 << bits) <= number < 1 << bits:
            raise UntranslatableError(f"the value {number} does not fit in {bits} bits")
        if width is Width.BYTE and isinstance(value, Sum) and value.is_own_address:
            raise UntranslatableError("an address does not fit in 8 bits", "use LOW() or HIGH()")
        filling = [byte for byte in bytes_of(value)[: width.size] if byte is not None]
        if len(filling) < width.size:
            raise UntranslatableError(
                "SDCC's linker cannot work out the expression",
                "it can add to an address, and take its HIGH(), LOW() or BANK(); "
                "labels can be subtracted if they are in one file and bank",
            )
        return filling

    def _evaluate(self, patch: Patch) -> Value:
        stack: list[Value] = []
        for term in patch.terms:
            if term.op.arity == 0:
                stack.append(self._operand(term, patch))
            elif term.op.arity == 2:
                stack[-2:] = [binary(term.op, *stack[-2:])]
            elif term.op is Op.LDH:
                stack[-1] = _ldh_operand(stack[-1])
            elif term.op in (Op.RST, Op.BIT):
                stack[-1] = _opcode(term, known(stack[-1]))
            else:
                stack[-1] = unary(term.op, stack[-1])
        return stack[0]

    def _operand(self, term: Term, patch: Patch) -> Value:
        match term.op:
            case Op.NUMBER:
                return Sum(term.number)
            case Op.START_OF_MEMORY | Op.SIZE_OF_MEMORY:
                start, size = _START_AND_SIZE[Memory(term.number)]
                return Sum(start if term.op is Op.START_OF_MEMORY else size)
            case Op.START_OF_SECTION:
                return self._address(self._pieces(term.name)[0], 0)
            case Op.SIZE_OF_SECTION:
                return Sum(sum(self.module.sections[each].size for each in self._pieces(term.name)))
            case Op.BANK_OF_SECTION:
                return self._bank(self._pieces(term.name)[0])
        if term.op is Op.BANK_HERE or term.number == NONE:
            return self._here(patch) if term.op is Op.SYMBOL else self._bank(patch.here_section)
        symbol = self.module.symbols[term.number]
        if term.op is Op.BANK_OF_SYMBOL:
            return bank_of(symbol.name) if symbol.is_imported else self._bank(symbol.section)
        if symbol.is_imported:
            return address_of(symbol.name)
        if symbol.section == NONE:
            return Sum(symbol.value)
        return self._address(symbol.section, symbol.value)

    def _pieces(self, name: str) -> list[int]:
        pieces = [number for number, each in enumerate(self.module.sections) if each.name == name]
        if not pieces:
            raise UntranslatableError(
                f'the section "{name}" is not in this file',
                "SDCC's linker knows no sections; export a label from that one instead",
            )
        return pieces

    def _here(self, patch: Patch) -> Sum:
        if patch.here_section == NONE:
            raise UntranslatableError("@ has no value outside a section")
        return self._address(patch.here_section, patch.here_offset)

    def _address(self, section: int, offset: int) -> Sum:
        spot = self.placement.spots[section]
        area = self.placement.areas[spot.area]
        if area.fixed_at is not None:
            return Sum((spot.offset & ADDRESS_MASK) + offset)
        return address_of(AreaStart(spot.area, area.size), spot.offset + offset)

    def _bank(self, section: int) -> Value:
        if section == NONE:
            raise UntranslatableError("only a label has a BANK()")
        spot = self.placement.spots[section]
        if spot.bank != AUTOMATIC:
            return Sum(spot.bank)
        return bank_of(AreaStart(spot.area, self.placement.areas[spot.area].size))


def _jump_distance(target: Value, here: Sum) -> int:
    distance = known(binary(Op.SUBTRACT, target, here))
    if distance is None:
        raise UntranslatableError("`jr` cannot reach another file, bank or address", "use `jp`")
    # Addresses wrap around, so the start of the ROM is near to HRAM.
    distance = (distance - _JR_LENGTH + 0x8000 & ADDRESS_MASK) - 0x8000
    if not -128 <= distance <= 127:
        raise UntranslatableError(f"`jr` cannot jump {distance} bytes", "use `jp`")
    return distance & 0xFF


def _ldh_operand(value: Value) -> Value:
    number = known(value)
    if number is not None and number >> 8 in (0x00, 0xFF):
        return Sum(number & 0xFF)
    if isinstance(value, Sum) and value.multiples and not value.is_own_address:
        low = bytes_of(binary(Op.SUBTRACT, value, Sum(_HIGH_PAGE)))[0]
        return (ByteOf(low.sum, 0, must_fit=True) if isinstance(low, ByteOf) else None, 0, 0, 0)
    if not isinstance(value, Sum) and value[1:] in ((0, 0, 0), (0xFF, 0, 0)):
        return unary(Op.LOW, value)
    raise UntranslatableError("`ldh` needs an address from $FF00 to $FFFF", "use `ld`")


def _opcode(term: Term, number: int | None) -> Sum:
    """`rst`, `bit`, `res` and `set` hold their operand inside the opcode."""
    if number is None:
        raise UntranslatableError(
            "SDCC's linker cannot put a value into an opcode", "define the value in this file"
        )
    if term.op is Op.RST:
        if number not in _RST_VECTORS:
            raise UntranslatableError(f"`rst` cannot call ${number:X}", "use `call`")
        return Sum(_RST_OPCODE | number)
    if number not in range(8):
        raise UntranslatableError(f"a byte has no bit {number}")
    return Sum(term.number | number << 3)
