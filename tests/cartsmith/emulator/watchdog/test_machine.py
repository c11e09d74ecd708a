"""The watchdog's own console against the other two: instructions and timing."""

import random

import pytest

from cartsmith.emulator.recording import Recording
from cartsmith.rom import Header
from cartsmith.rom.header import with_header
from cartsmith.testing.watchdog import HardwareFault
from tests.cartsmith.emulator.assembly import assemble

RET, INC_B, PUSH_DE, POP_HL, PREFIX = 0xC9, 0x04, 0xD5, 0xE1, 0xCB
STUBS, STUB_SIZE, SCRATCH, HRAM_SCRATCH = 0x1000, 8, 0xC100, 0x90
UNDEFINED = {0xD3, 0xDB, 0xDD, 0xE3, 0xE4, 0xEB, 0xEC, 0xED, 0xF4, 0xFC, 0xFD}
# stop, ld sp and halt do not return; the programs of the other tests use them.
UNCALLABLE = {0x10, 0x31, 0x76, PREFIX}
EDGES = (0x00, 0x01, 0x0F, 0x10, 0x7F, 0x80, 0x99, 0x9A, 0xF0, 0xFF)


def stub(opcode, at, rng):
    """A routine around one instruction. A jump that is taken skips an `inc b`."""
    byte, landing = rng.randrange(1, 128), list((at + 4).to_bytes(2, "little"))
    cases = [
        ((0x18, 0x20, 0x28, 0x30, 0x38), [opcode, 1, INC_B]),
        ((0xC2, 0xC3, 0xCA, 0xD2, 0xDA, 0xC4, 0xCC, 0xCD, 0xD4, 0xDC), [opcode, *landing, INC_B]),
        ((0xE9,), [0x21, *landing, opcode]),
        ((0x01, 0x11, 0x21, 0x08, 0xEA, 0xFA), [opcode, *SCRATCH.to_bytes(2, "little")]),
        ((0xE0, 0xF0), [opcode, HRAM_SCRATCH]),
        ((0xC1, 0xD1, 0xE1, 0xF1), [PUSH_DE, opcode]),
        ((0xC5, 0xD5, 0xE5, 0xF5), [opcode, POP_HL]),
        ((0x33, 0x3B), [0x3B, 0x33]),
        ((0xE8,), [opcode, 256 - byte, opcode, byte]),
        ((0xF9,), [0xF8, 0, opcode]),
        ((0xF8, *range(0x06, 0x40, 8), *range(0xC6, 0x100, 8)), [opcode, rng.randrange(256)]),
        (range(0x100, 0x200), [PREFIX, opcode & 0xFF]),
    ]
    return bytes([*next((code for codes, code in cases if opcode in codes), [opcode]), RET])


def pointers(opcode):
    """Registers that the instruction uses as an address."""
    if opcode in (0xE2, 0xF2):
        return {"c": HRAM_SCRATCH}
    if opcode in (0x02, 0x0A, 0x12, 0x1A):
        return {"bc" if opcode < 0x10 else "de": SCRATCH}
    in_table = (0x40 <= opcode < 0xC0 or opcode >= 0x100) and opcode % 8 == 6
    others = (0x22, 0x2A, 0x32, 0x3A, 0x34, 0x35, 0x36, *range(0x70, 0x78))
    return {"hl": SCRATCH} if in_table or opcode in others else {}


def test_every_instruction_gives_pyboys_registers_memory_and_cycles(boot, tmp_path):
    rng = random.Random(0)
    opcodes = sorted(set(range(0x200)) - UNDEFINED - UNCALLABLE)
    image = bytearray([RET] * 0x8000)
    for opcode in opcodes:
        at = STUBS + STUB_SIZE * opcode
        image[at : at + STUB_SIZE] = stub(opcode, at, rng).ljust(STUB_SIZE, b"\0")
    image[0x100:0x104] = b"\xc3\x50\x01\x00"
    image[0x150:0x155] = b"\x31\x00\xe0\x18\xfe"  # ld sp, $E000, and spin.
    rom = tmp_path / "opcodes.gb"
    rom.write_bytes(with_header(bytes(image), Header()))
    consoles = [boot(emulator=name, rom=rom) for name in ("pyboy", "watchdog")]

    def value():
        return rng.choice(EDGES) if rng.random() < 0.5 else rng.randrange(256)

    def outcome(console, opcode, registers, data):
        console.write(SCRATCH, data)
        console.write(0xFF00 + HRAM_SCRATCH, data)
        returned = console.call(STUBS + STUB_SIZE * opcode, **registers)
        return returned, console.read(SCRATCH, 2), console.read(0xFF00 + HRAM_SCRATCH)

    for console in consoles:
        console.tick()
    consoles[1].allow("oam-bug")
    for opcode in opcodes:
        for _ in range(200 if opcode == 0x27 else 6):  # daa has the most cases.
            registers = {name: value() for name in "abcdehl"} | {"f": rng.randrange(16) << 4}
            case = opcode, registers | pointers(opcode), bytes((value(), value()))
            assert outcome(consoles[1], *case) == outcome(consoles[0], *case), f"{opcode:02X}"


def refused_cycles(console, address, double_speed, reading, seed):
    """The delays after a line's interrupt at which an access is lost."""
    rng = random.Random(seed)
    objects = [(30, rng.randrange(168), 0, 0) for _ in range(rng.randrange(11))] if seed else []
    window_x = rng.choice((7, 40, 200)) if seed else 200
    scene = bytes(sum(objects, ())).ljust(40, b"\0") + bytes((seed % 8, window_x))
    console.write("setting", address.to_bytes(2, "little") + bytes((double_speed, reading)))
    console.write("results", scene)
    console.tick(490, render=False)
    return {delay for delay, result in enumerate(console.read("results", 240)) if result}


@pytest.mark.parametrize(("model", "double_speed"), [("dmg", 0), ("cgb", 0), ("cgb", 1)])
@pytest.mark.parametrize(
    ("address", "reading", "seed"), [(0x9000, 0, 0), (0x9000, 1, 0), (0xFE00, 0, 0), (0x9000, 0, 5)]
)
def test_the_lcd_locks_memory_when_gambattes_does(
    boot, program, model, double_speed, address, reading, seed
):
    case = address, double_speed, reading, seed
    theirs = refused_cycles(boot(model, emulator="gambatte", rom=program("sweep")), *case)
    watchdog = boot(model, rom=program("sweep"))
    watchdog.allow("vram", "oam")
    ours = refused_cycles(watchdog, *case)
    assert 40 < len(theirs) < 200
    # A DMG lets one write through between modes 2 and 3, which Gambatte does not know.
    ours |= {delay + 1 for delay in ours if delay + 2 in ours}
    edges = theirs ^ {delay + 1 for delay in theirs}
    assert all({delay, delay + 1} & edges for delay in ours ^ theirs), "more than a cycle apart"


@pytest.mark.parametrize("control", [4, 5, 6, 7])
def test_the_timer_keeps_gambattes_pace(boot, program, control):
    def interrupts(emulator):
        console = boot(emulator=emulator, rom=program("count_timer"))
        console.write_int("setting", control)
        console.tick(3)
        before = console.read_int("frames", 2)
        console.tick(60)
        return console.read_int("frames", 2) - before

    assert abs(interrupts("watchdog") - interrupts("gambatte")) <= 1 < interrupts("watchdog")


def test_dma_in_horizontal_blanks_goes_as_on_gambatte(boot, program):
    def copied(emulator):
        console = boot("cgb", emulator=emulator, rom=program("copy_in_hblanks"))
        console.write(0xC000, random.Random(0).randbytes(0x1000))
        console.tick(3)
        return console.read(0x9000, 0x100), console.read_int("pad")

    assert copied("watchdog") == copied("gambatte") != (bytes(0x100), 0)


# Writes 0 to STAT at each of 240 cycles after the line in $C000 begins, a frame each, and notes
# from $C100 on whether that asked for an interrupt.
STAT_SWEEP = """
_start:: ld sp, #0xE000 | ld a, (0xC000) | ldh (LYC), a | ld a, #2 | ldh (IE), a | ld de, #0xC100
1$: ldh a, (LY) | cp #5 | jr nz, 1$
    ld a, #0x40 | ldh (STAT), a
    ld a, #<2$ | sub e | ld l, a | ld a, #>2$ | sbc #0 | ld h, a
    xor a | ldh (IF), a | halt | nop | ldh (STAT), a | ldh (IF), a | jp (hl)
    .rept 240 | nop | .endm
2$: ldh (STAT), a | ldh a, (IF) | and #2 | ld (de), a
    inc e | ld a, e | cp #240 | jp nz, 1$
3$: jr 3$
"""


@pytest.mark.parametrize(("model", "line"), [("dmg", 20), ("dmg", 143), ("cgb", 20), ("cgb", 143)])
def test_a_write_to_stat_interrupts_when_it_does_on_gambatte(boot, tmp_path, model, line):
    rom = assemble(tmp_path, STAT_SWEEP)

    def interrupting(emulator):
        console = boot(model, emulator=emulator, rom=rom)
        console.write_int(0xC000, line)
        console.tick(245, render=False)
        return {delay for delay, result in enumerate(console.read(0xC100, 240)) if result}

    theirs, ours = interrupting("gambatte"), interrupting("watchdog")
    assert len(ours) > 100 if model == "dmg" else not ours
    edges = theirs ^ {delay + 1 for delay in theirs}
    assert all({delay, delay + 1} & edges for delay in ours ^ theirs), "more than a cycle apart"


# From HRAM, starts OAM DMA from the page in $FFF0, and meanwhile copies a byte of the page in
# $FFF1 to $FFF2.
READ_IN_DMA = """
_start:: ldh a, (LY) | cp #144 | jr nz, _start
    xor a | ldh (LCDC), a | ld a, #0x0A | ld (0), a
    ld hl, #2$ | ld bc, #0x2080
1$: ld a, (hl+) | ldh (c), a | inc c | dec b | jr nz, 1$
    ldh a, (0xF1) | ld h, a | ld l, #0xF0 | ldh a, (0xF0) | jp 0xFF80
2$: ldh (DMA), a | nop | nop | nop | ld a, (hl) | ldh (0xF2), a
3$: jr 3$
"""
PAGES = (0x40, 0x50, 0x80, 0xA0, 0xB0, 0xC0, 0xD0)


def test_the_dma_check_stops_at_the_reads_that_a_cgb_spoils_on_gambatte(boot, tmp_path):
    rom = assemble(tmp_path, READ_IN_DMA)

    def reads_well(emulator, model, source, page):
        with boot(model, emulator=emulator, rom=rom) as console:
            for each in PAGES[2:]:
                console.write(each << 8, bytes(range(each - 0x20, each)) * 8)
            console.write(0xFFF0, bytes((source, page)))
            try:
                console.tick(3)
            except HardwareFault as fault:
                assert fault.check == "dma"
                return False
            return console.read(0xFFF2) == console.read(page << 8 | 0xF0)

    image = bytearray(rom.read_bytes())
    image[0x40F0], image[0x50F0] = 1, 2
    rom.write_bytes(image)
    pairs = [(source, page) for source in PAGES for page in PAGES]
    allowed = {pair for pair in pairs if reads_well("watchdog", "cgb", *pair)}
    assert allowed == {pair for pair in pairs if reads_well("gambatte", "cgb", *pair)}
    assert {(0xC0, 0x40), (0xC0, 0xA0), (0x40, 0xC0)} <= allowed
    assert not any(reads_well("watchdog", "dmg", *pair) for pair in allowed)


# Each time round, the game notes the buttons and DIV. It switches the LCD off now and then.
NOTE_BUTTONS = """
_start:: ld sp, #0xE000 | xor a | ldh (IF), a | inc a | ldh (IE), a | ei | ld hl, #0xC000
1$: halt | ld a, #0x10 | ldh (P1), a | ldh a, (P1) | and #0x0F | ld (hl+), a
    ldh a, (0x04) | ld (hl+), a
    ld a, l | and #15 | jr nz, 1$
    ldh (LCDC), a | ld bc, #3000
2$: dec bc | ld a, b | or c | jr nz, 2$
    ld a, #0x91 | ldh (LCDC), a | jr 1$
_on_vblank:: reti
"""


@pytest.mark.parametrize("model", ["dmg", "cgb"])
def test_a_recording_made_on_pyboy_gives_the_same_buttons_and_div(boot, tmp_path, model):
    rom, recording = assemble(tmp_path, NOTE_BUTTONS), Recording()
    for frame in range(60):
        recording.append(frozenset({("a", "b", "start")[frame % 3]}))
    pyboy, watchdog = (boot(model, emulator=name, rom=rom) for name in ("pyboy", "watchdog"))
    for console in (pyboy, watchdog):
        console.replay(recording)
    assert set(pyboy.read(0xC000, 80)[::2]) == {0b1110, 0b1101, 0b0111}
    assert watchdog.read(0xC000, 0x100)[::2] == pyboy.read(0xC000, 0x100)[::2]
    assert watchdog.read(0xC000, 16) == pyboy.read(0xC000, 16)


def test_a_byte_is_sent_to_no_partner(boot, tmp_path):
    rom = assemble(
        tmp_path,
        """_start:: ld sp, #0xE000 | 1$: jr 1$
        _send:: ld a, #0x81 | ldh (0x02), a | 1$: ldh a, (0x02) | rla | jr c, 1$
            ldh a, (0x01) | ret""",
    )
    console = boot(rom=rom)
    console.tick()
    sent = console.call("send")
    assert (sent.a, sent.cycles) == (0xFF, 2 + 3 + 7 * 146 + 6 + 3 + 4)
