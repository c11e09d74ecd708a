"""A value popped from unwritten memory is a fault only once it is used."""

import random
from itertools import product

import pytest

from cartsmith.emulator.watchdog.machine.binding import REGISTER_ORDER
from cartsmith.rom import Header
from cartsmith.rom.header import with_header
from cartsmith.testing.watchdog import HardwareFault
from tests.cartsmith.emulator.assembly import assemble
from tests.cartsmith.emulator.watchdog.test_machine import (
    HRAM_SCRATCH,
    RET,
    SCRATCH,
    UNCALLABLE,
    UNDEFINED,
    pointers,
    stub,
)

THROWN_AWAY = [
    "pop hl | push bc | ld hl, #0xC000 | ld (hl), c",
    "pop af | xor a | ld (0xC000), a | ret nz",
    "pop af | sub a | ret c",
    "pop af | cp a | ret c",
    "pop af | or a | ret c",
    "pop af | scf | sbc a | ldh (0x80), a",
    "pop af | ld a, b | rra | jr c, 1$ | 1$: and #0x7F | ldh (0x80), a",
    "pop de | ld a, e | ld b, a | ld a, c | ldh (0x80), a",
    "pop bc | push bc | pop de | ld de, #0 | inc de",
    "ldhl sp, #0 | ld (hl), a | pop bc | push bc | inc c",
    "pop af | inc b | push af | pop af | jr z, 1$ | 1$: nop",
]
USED = [
    "pop bc | ld a, c | ld (0xC000), a",
    "pop hl | ld a, (hl)",
    "pop de | ld a, e | add a",
    "pop af | or a | ret z",
    "pop af | inc b | push af | pop af | ret c",
    "pop af | ld a, b | rra | and #0x80",
    "pop bc | srl c | ret c",
    "pop bc | push bc | pop de | inc e",
    "pop bc | push bc | ldhl sp, #0 | ld a, (hl)",
    "ldhl sp, #0 | ld (hl), a | pop bc | inc b",
    "pop hl | jp (hl)",
    "ret",
]
POPS, POP_SIZE = {"bc": 0xC1, "de": 0xD1, "hl": 0xE1, "af": 0xF1}, 7


@pytest.fixture(scope="module")
def cases(tmp_path_factory):
    routines = [
        f"_case_{number}:: add sp, #-2 | {lines} | jp _end"
        for number, lines in enumerate([*THROWN_AWAY, *USED])
    ]
    start = "_start:: ld sp, #0xE000 | 1$: jr 1$ | _end:: ld sp, #0xDFFE | ret"
    return assemble(tmp_path_factory.mktemp("junk"), "|".join([start, *routines]))


@pytest.mark.parametrize("lines", [*THROWN_AWAY, *USED])
def test_only_a_use_is_a_fault(boot, cases, lines):
    console = boot(rom=cases)
    console.tick()
    try:
        console.call(f"case_{[*THROWN_AWAY, *USED].index(lines)}")
        found = None
    except HardwareFault as fault:
        found = fault.check
    assert found == ("unwritten" if lines in USED else None)


def test_junk_outlasts_a_call_and_the_fault_names_where_it_came_from(boot, tmp_path):
    program = """_start:: ld sp, #0xE000 | add sp, #-2 | pop bc | ld e, b
        1$: ldh a, (LY) | cp #145 | jr nz, 1$
        2$: ldh a, (LY) | cp #100 | jr nz, 2$
        _uses:: inc e | 1$: jr 1$"""
    console = boot(rom=assemble(tmp_path, program))
    console.tick()
    console.call("main", de=1)
    with pytest.raises(HardwareFault, match=r"\$DFFF is read before it is written.*\(uses\+0\)"):
        console.tick()


def test_each_instruction_minds_junk_exactly_if_its_value_matters(boot, tmp_path):
    rng, image, entries = random.Random(0), bytearray([RET] * 0x8000), {}
    image[0x100:0x104] = b"\xc3\x50\x01\x00"
    image[0x150:0x155] = b"\x31\x00\xe0\x18\xfe"  # ld sp, $E000, and spin.
    opcodes = sorted(set(range(0x200)) - UNDEFINED - UNCALLABLE)
    for number, (opcode, pair) in enumerate(product(opcodes, POPS)):
        at = entries[opcode, pair] = 0x200 + 16 * number
        # ld sp, $D000; pop; ld sp, $DFFE
        code = bytes((0x31, 0x00, 0xD0, POPS[pair], 0x31, 0xFE, 0xDF))
        code += stub(opcode, at + POP_SIZE, rng)
        image[at : at + len(code)] = code
    rom = tmp_path / "junk.gb"
    rom.write_bytes(with_header(bytes(image), Header()))
    console = boot(rom=rom)
    console.allow("oam-bug")
    console.tick()

    def run(at, registers):
        for address in (SCRATCH, 0xFF00 + HRAM_SCRATCH):
            console.write(address, b"\x5a\x5a")
        returned = console.call(at, **registers)
        effects = returned.cycles, console.read(SCRATCH, 2), console.read(0xFF00 + HRAM_SCRATCH)
        return {name: getattr(returned, name) for name in REGISTER_ORDER}, effects

    for (opcode, pair), at in entries.items():
        registers = dict.fromkeys(REGISTER_ORDER, 0x10) | {"a": 0x35}
        for name, address in pointers(opcode).items():
            registers |= zip(name, address.to_bytes(len(name), "big"), strict=True)
        try:
            run(at, registers)
            junk = dict(zip(REGISTER_ORDER, console._panel.junk, strict=True))
        except HardwareFault:
            junk = None
        if set(pair) & set("".join(pointers(opcode))):
            assert junk is None, f"{opcode:02X} takes {pair} as an address"
            continue
        changed, effects, kept = dict.fromkeys(REGISTER_ORDER, 0), set(), True
        first, _ = run(at + POP_SIZE, registers)
        for high, low in ((0, 0), (0xFF, 0xFF), (0x10, 0x35), (0x35, 0x80), (0x80, 0x01)):
            given = {pair[0]: high, pair[1]: low & 0xF0 if pair == "af" else low}
            after, effect = run(at + POP_SIZE, registers | given)
            effects.add(effect)
            kept &= all(after[name] in (given.get(name), first[name]) for name in after)
            changed = {name: bits | after[name] ^ first[name] for name, bits in changed.items()}
        case = f"{opcode:02X} on {pair}"
        if junk is None:
            assert len(effects) > 1 or not kept, case
        else:
            assert len(effects) == 1, case
            assert all(changed[name] & ~junk[name] == 0 for name in junk), case
            assert all(changed[name] or not junk[name] for name in junk), case
