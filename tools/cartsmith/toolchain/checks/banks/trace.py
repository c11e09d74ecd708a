"""Reads a stretch of code in order, and notes its calls, its reads of banks and its switches.

It follows jumps forward only, and knows nothing after most calls. So it may miss a fault, and it
may take data for code: flow.py has the last word on that.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from cartsmith.toolchain.checks.banks import opcodes
from cartsmith.toolchain.checks.banks.flow import local_jump
from cartsmith.toolchain.checks.banks.program import Piece, Place, Program
from cartsmith.toolchain.checks.banks.values import OnStack, Value, Values
from cartsmith.toolchain.objects.banking import BANK_REGISTER, CURRENT_BANK
from cartsmith.toolchain.objects.object_code import LOW, WORD

# The kinds of event. A save is a read of CURRENT_BANK, as by code that means to switch back.
CALL, READ, SWITCH, SAVE = range(4)

_BANK_REGISTER_PAGES = range(0x20, 0x30)
_AT_HL = "(hl)"
_REGISTERS = ("b", "c", "d", "e", "h", "l", _AT_HL, "a")
_PAIRS = (("b", "c"), ("d", "e"), ("h", "l"), ("a", "f"))
_ADD, _ADD_WITH_CARRY, _SUBTRACT, _SUBTRACT_WITH_CARRY, _AND, _XOR, _OR, _COMPARE = range(8)
_RESTART_TO_HL, _CALL_TO_HL = 0xE7, "___sdcc_call_hl"
# An index may need these, which leave the stack as it is.
_ARITHMETIC = ("__mul", "__div", "__mod")
# A loop may wait with these. They return a byte at most, so any pointer used after them is the old.
_WAITS = ("_vsync", "_wait_vbl_done", "_delay", "_joypad", "_waitpad", "_waitpadup")
# move_metasprite and its kin are inline, and hand their pointer over in this variable.
_METASPRITE = "___current_metasprite"


class Event(NamedTuple):
    """`what` is the place called or read, the name of a library's function, or the new bank.

    `arguments` is what a called function finds, without its return address.
    """

    kind: int
    at: int
    what: Value = None
    arguments: Values = Values()


def events_around(
    program: Program,
    piece: Piece,
    offsets: Iterable[int],
    matters: Callable[[Values], bool] = Values.knows_anything,
) -> Iterator[Event]:
    """For each offset: from the call before it, for as long as what is known `matters`."""
    done = 0
    for offset in sorted(offsets):
        if offset >= done:
            routine, end = piece.extent(offset)
            after_calls = [use.at + 2 for use in piece.calls if use.at + 2 <= offset]
            trace = _Trace(program, piece, Values(), max(done, routine.offset, *after_calls))
            yield from trace.run(offset, end, matters)
            done = max(trace.at, offset + 1)


def events_of(program: Program, function: Place, arguments: Values) -> Iterator[Event]:
    values = Values(arguments.held)
    values.move_stack(-2)
    _, end = function.piece.extent(function.offset)
    return _Trace(program, function.piece, values, function.offset).run(
        end, end, Values.knows_anything
    )


class _Trace:
    def __init__(self, program: Program, piece: Piece, values: Values, start: int) -> None:
        self.program, self.piece, self.values, self.at = program, piece, values, start
        self.events: list[Event] = []

    def run(self, past: int, end: int, matters: Callable[[Values], bool]) -> Iterator[Event]:
        """Goes beyond the offset `past`, but not beyond `end`."""
        data, ahead = self.piece.data, dict[int, Values]()
        while self.at < end and self.at + opcodes.LENGTHS[data[self.at]] <= end:
            at, code = self.at, data[self.at]
            if at in self.piece.uses:  # An entry of a switch's table.
                self.at += 2
                continue
            if at in ahead:
                self.values.join(ahead.pop(at))
            if at > past and not ahead and not matters(self.values):
                return
            target = local_jump(self.piece, at) if code in opcodes.ANY_JUMPS else None
            if target is None or self._is_tail_call(code, target):
                self._execute(code)
            elif at < target < end and self.values.points_to_a_bank():
                earlier, ahead[target] = ahead.get(target), Values(self.values.held)
                if earlier:
                    ahead[target].join(earlier)
            if code in opcodes.ENDS:
                self.values = Values()
            self.at += opcodes.LENGTHS[code]
            while self.events:
                yield self.events.pop()

    def _is_tail_call(self, code: int, target: int) -> bool:
        is_c = self.piece.module.is_c  # In assembly, a label need not start a function.
        return is_c and code in opcodes.JUMPS and self.piece.extent(target)[0].offset == target

    def _execute(self, code: int) -> None:
        values, held = self.values, self.values.held
        to, source = _REGISTERS[code >> 3 & 7], _REGISTERS[code & 7]
        high, low = _PAIRS[code >> 4 & 3]
        if 0x40 <= code < 0x80:  # ld r, r
            if code != 0x76:  # halt
                self._put(to, self._get(source))
        elif 0x80 <= code < 0xC0:  # add a, r and its kin
            self._calculate(code >> 3 & 7, self._get(source), with_itself=source == "a")
        elif code & 0xC7 == 0xC6:  # add a, #n and its kin
            self._calculate(code >> 3 & 7, self._byte(1), with_itself=False)
        elif code & 0xC7 == 0x06:  # ld r, #n
            self._put(to, self._byte(1))
        elif code in (0x01, 0x11, 0x21):  # ld rr, #nn
            held[high], held[low] = self._high_byte(), self._byte(1) if self._is_plain(1) else None
        elif code & 0xC7 == 0x02:  # ld (rr), a and ld a, (rr)
            self._through_pair(code)
        elif code in (0xF0, 0xFA):  # ldh a, (n) and ld a, (nn)
            held["a"] = self._load(self._address(code))
        elif code in (0xE0, 0xEA):  # ldh (n), a and ld (nn), a
            self._store(self._address(code), held.get("a"))
        elif code in opcodes.CALLS or code in opcodes.JUMPS:
            self._call(self._callee())
        elif code in (opcodes.JUMP_TO_HL, _RESTART_TO_HL):
            self._call(held.get("h"))
        elif code & 0xC7 == 0xC7:  # rst
            self._call(None)
        elif code & 0xCF == 0xC5:
            values.push(high, low)
        elif code & 0xCF == 0xC1:
            values.pop(high, low)
        elif code in (0x33, 0x3B, opcodes.ADD_TO_SP):  # inc sp and dec sp too
            values.move_stack({0x33: 1, 0x3B: -1}.get(code) or self._signed_byte())
        elif code == 0xF8:  # ldhl sp, #n
            held["h"], held["l"] = OnStack(self._signed_byte()), None
        elif code in (0x31, 0xF9):  # ld sp
            held.clear()
        elif code & 0xC7 == 0x03:  # inc rr and dec rr
            values.step(high, low, -1 if code & 8 else 1)
        elif code & 0xCF == 0x09:  # add hl, rr
            values.add("h", None if code == 0x39 else held.get(high))
            held["l"] = None
        elif code & 0xC6 == 0x04:  # inc r and dec r, which may carry into a pointer's high byte
            value = self._get(to)
            self._put(to, value if isinstance(value, Place) else None)
        elif code == 0xCB:
            self._on_bits(self.piece.data[self.at + 1])
        elif code in (0x07, 0x0F, 0x17, 0x1F, 0x27, 0x2F, 0xF2):  # rotations, daa, cpl, ldh a, (c)
            held["a"] = None

    def _calculate(self, operation: int, operand: Value, *, with_itself: bool) -> None:
        held = self.values.held
        if operation in (_ADD, _ADD_WITH_CARRY):
            self.values.add("a", operand)
        elif operation in (_SUBTRACT, _SUBTRACT_WITH_CARRY) and not isinstance(operand, Place):
            self.values.add("a", None)
        elif operation != _COMPARE and not (with_itself and operation in (_AND, _OR)):
            held["a"] = 0 if with_itself and operation == _XOR else None

    def _on_bits(self, code: int) -> None:
        self._get(register := _REGISTERS[code & 7])
        if not 0x40 <= code < 0x80:  # All but `bit` change it.
            self._put(register, None)

    def _through_pair(self, code: int) -> None:
        held, high = self.values.held, "bdhh"[code >> 4]
        if code & 8:
            held["a"] = self._load(held.get(high))
        else:
            self._store(held.get(high), held.get("a"))
        if high == "h":
            self.values.step("h", "l", -1 if code & 0x10 else 1)

    def _get(self, register: str) -> Value:
        held = self.values.held
        return self._load(held.get("h")) if register == _AT_HL else held.get(register)

    def _put(self, register: str, value: Value) -> None:
        if register == _AT_HL:
            self._store(self.values.held.get("h"), value)
        else:
            self.values.held[register] = value

    def _load(self, address: Value) -> Value:
        if isinstance(address, OnStack):
            return self.values.held.get(address.offset)
        if isinstance(address, Place):
            self.events.append(Event(READ, self.at, address))
        elif address == CURRENT_BANK:
            if CURRENT_BANK in self.values.held:
                return self.values.held[CURRENT_BANK]
            self.events.append(Event(SAVE, self.at))
        return None

    def _store(self, address: Value, value: Value) -> None:
        if isinstance(address, OnStack):
            self.values.held[address.offset] = value
        elif address == CURRENT_BANK:
            self.values.held[CURRENT_BANK] = value
        elif address == _METASPRITE and isinstance(value, Place):
            self.events.append(Event(READ, self.at, value))
        elif address == BANK_REGISTER or (type(address) is int and address in _BANK_REGISTER_PAGES):
            self.events.append(Event(SWITCH, self.at, value))

    def _call(self, callee: Value) -> None:
        held = self.values.held
        if callee == _CALL_TO_HL:
            callee = held.get("h")
        if isinstance(callee, str) and callee.startswith(_ARITHMETIC) and "long" not in callee:
            self.values = Values({key: held[key] for key in held if isinstance(key, int)})
        elif callee in _WAITS and self.values.points_to_a_bank():
            held["a"] = held["e"] = None
        else:
            self.events.append(Event(CALL, self.at, callee, self.values))
            self.values = Values()

    def _callee(self) -> Value:
        use = self.piece.uses.get(self.at + 1)
        return use and (self.program.target(self.piece, use) or use.name)

    def _address(self, code: int) -> Value:
        if opcodes.LENGTHS[code] == 3:
            return self._high_byte()
        return None if self._is_plain(1) else self._byte(1)

    def _high_byte(self) -> Value:
        """Of a word operand, which the linker fills in whole or a byte at a time."""
        use = self.piece.uses.get(self.at + 1)
        return self._byte(1 if use and use.part == WORD else 2)

    def _byte(self, position: int) -> Value:
        use = self.piece.uses.get(self.at + position)
        if use is None:
            return self.piece.data[self.at + position]
        if use.name in (BANK_REGISTER, CURRENT_BANK, _METASPRITE):
            return use.name
        if use.part == LOW:
            return self.program.bank_named(use.name)
        place = self.program.target(self.piece, use)
        return place if place and place.piece.bank else None

    def _is_plain(self, position: int) -> bool:
        return self.at + position not in self.piece.uses

    def _signed_byte(self) -> int:
        return opcodes.signed(self.piece.data[self.at + 1])
