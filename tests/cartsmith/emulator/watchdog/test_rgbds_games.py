"""Games that are all RGBDS assembly, as they run."""

import re
from base64 import b64encode

import pytest

from cartsmith.cli import main
from cartsmith.emulator.watchdog.profile import Cost
from cartsmith.project import build
from cartsmith.testing import boot
from cartsmith.testing.watchdog import HardwareFault
from tests.cartsmith.toolchain.rgbds.game import needs_rgbds
from tests.files import write

pytestmark = needs_rgbds

ELEVEN_SECONDS = 660
CART = "name: a\ntoolchain: rgbds\ntargets: [dual]\nmapper: MBC5\nram: 8\nsources: [a.asm]\n"
# A ` | ` starts a new line. `Game` is called once, with the VBlank interrupt ready for an `ei`.
START = """
SECTION "entry", ROM0[$100] | jp Start | ds $150 - @, 0
Start: {stack}
    ld a, 1 | ldh [$FFFF], a | call Game
Idle: ei | halt | jr Idle
SECTION "variables", WRAM0[$C000]
wBelow: ds 64
{room}
SECTION "game", ROM0[$200]
"""
VBLANK = 'SECTION "vblank", ROM0[$40] | reti'
ROOM = "wStack: ds 32 | wStackEnd:"
LIST = 'SECTION "list", WRAM0 | wList: ds 4 | wNext: ds 2'
FAR = 'SECTION "far", ROMX, BANK[2] | Far: ret'


@pytest.fixture
def make(tmp_path):
    def run(code, stack="ld sp, wStackEnd", room=ROOM, vectors=VBLANK):
        text = f"{START.format(stack=stack, room=room)}Game: {code}\n{vectors}\n"
        write(tmp_path, {"cart.yaml": CART, "a.asm": text.replace(" | ", "\n    ")})
        return build(tmp_path).roms["dual"]

    return run


def fault_of(rom, model="dmg"):
    with pytest.raises(HardwareFault) as caught:
        boot(rom, model).tick(ELEVEN_SECONDS, render=False)
    return caught.value


# The check, the code, and a part of the message. The line with `;!` is the one to blame.
BUGS = [
    (
        "bounds",
        f"ld hl, wList + 6 - 1 | ld [hl+], a | ld [hl], a ;! | ret | {LIST}",
        "Game writes past the end of the section that holds wList, at wList+6",
    ),
    (
        "bounds",
        'ld hl, Table | dec hl | ld a, [hl] ;! | ret | SECTION "t", ROMX | Table: db 1',
        "Game reads before the start of the section that holds Table, at Table-1",
    ),
    ("wrong-bank", f"call Far ;! | ret | {FAR}", "calls Far, which is in bank 2, while bank 1"),
    ("wrong-bank", f"ld hl, Far | ld a, [hl] ;! | ret | {FAR}", "Game reads Far"),
    ("null", "ld hl, 0 | jp hl ;!", "Game calls through a null pointer"),
    ("null", 'ld hl, 0 | jp hl ;! | SECTION "lands at 0", ROM0 | ret', "null pointer"),
    ("stack", "push af ;! | jr Game", "the stack runs into $C03F (wBelow+63)"),
    ("stack", "call Game ;!", "the stack runs into $C03F (wBelow+63)"),
    ("unwritten", "ld a, [wBelow + 2] ;! | ret", "$C002 (wBelow+2) is read before"),
    ("crash", "nop | db $DD ;!", "undefined opcode"),
    ("hang", "jr Game ;!", "a `halt` that no interrupt wakes"),
    ("vram", "ld [$8000], a ;! | jr Game", "wait until bit 1 of rSTAT is clear"),
    ("oam", "ld [$FE00], a ;! | jr Game", "write to a copy in WRAM"),
    ("sram-disabled", "ld [$A000], a ;! | ret", "write $0A to $0000"),
    (
        "lcd-off",
        "ldh a, [$FF44] | cp 9 | jr nz, Game | ldh [$FF40], a ;! | ret",
        "wait until rLY is 144",
    ),
    # No global label is in scope, and lines with no bytes come first.
    (
        "echo",
        'jp $300 | SECTION "bare", ROM0[$300] | DEF X = 1 | DEF Y = 2 | ld [$F000], a ;!',
        "in unlabelled code",
    ),
    ("echo", "nop\n.a\n.b\n.c\n ld [$F000], a ;!", "in Game,"),
]


@pytest.mark.parametrize(("check", "code", "words"), BUGS, ids=[bug[0] for bug in BUGS])
def test_a_bug_is_named_at_its_line(make, tmp_path, check, code, words):
    fault = fault_of(make(code))
    lines = (tmp_path / "a.asm").read_text().split("\n")
    [number] = [number for number, line in enumerate(lines, 1) if ";!" in line]
    assert (fault.check, fault.problem.file.name, fault.problem.line) == (check, "a.asm", number)
    assert words in str(fault)
    assert fault.backtrace[-1].routine == "Start"


CORRECT = {
    "a jump to code that asks for address 0": 'ld hl, 0 | jp hl | SECTION "0", ROM0[0] | ret',
    "a jump to a routine that lands at 0": 'ld hl, Zero | jp hl | SECTION "0", ROM0 | Zero: ret',
    "a walk into the next label": f"ld hl, wList + 3 | ld [hl+], a | ld [hl], a | ret | {LIST}",
    "a new low byte in HRAM": """ld hl, hOne | ld l, LOW(hTwo) | ld [hl], a | ret
        SECTION "one", HRAM | hOne: db | SECTION "two", HRAM | hTwo: db""",
    "clearing SRAM from its first label": """ld a, 10 | ld [0], a | ld hl, sSave
        ld [hl+], a | ld [hl], a | ret | SECTION "save", SRAM | sSave: db""",
    "a fill that starts at the stack's floor": """ld sp, wStack | push af | push af
        ld sp, wStackEnd | jp Idle""",
    "a stack that is emptied after an interrupt": """ld sp, wStackEnd | ei | halt | jr Game""",
    "a full stack": "nop | REPT 15 | push af | ENDR | add sp, 30 | ret",
}


@pytest.mark.parametrize("name", CORRECT)
def test_correct_code_raises_no_alarm(make, name):
    console = boot(make(CORRECT[name]))
    console.tick(5)
    assert console.backtrace[0].routine == ("Game" if "jr Game" in CORRECT[name] else "Idle")


@pytest.mark.parametrize("idle", ["jr @", "jp @"])
def test_a_game_may_live_in_a_handler_that_reads_the_buttons(make, idle):
    vectors = 'SECTION "vblank", ROM0[$40] | ldh a, [$FF00] | reti'
    boot(make(f"ei | {idle}", vectors=vectors)).tick(ELEVEN_SECONDS, render=False)
    assert fault_of(make(f"ei | {idle}")).check == "hang"
    assert fault_of(make("ei | .loop: inc b | jr .loop", vectors=vectors)).check == "hang"


@pytest.mark.parametrize(
    ("stack", "room", "size"),
    [
        ("ld sp, wStackEnd", ROOM, 32),
        ("ld sp, wStack.end", "wStack: ds 16 | .half: ds 16 | .end:", 32),
        ("ld sp, wTop", "wBottom: ds 31 | wTop: db | wAbove: ds 8", 31),
        ("ld sp, wTop + 2", "wBottom: ds 30 | wTop: dw", 32),
        ("ld sp, $C100", "", 0x100 - 64),
        ("ld sp, $FFFE | call Game | ld sp, wStackEnd", ROOM, 32),
        ("ld sp, wBelow + 8 | push af | ld sp, wStackEnd", ROOM, 32),
    ],
)
def test_the_room_of_a_stack(make, stack, room, size):
    console = boot(make("push af | push af | add sp, 4 | ret", stack, room))
    console.tick(3)
    assert (console.deepest_stack, console.stack_room) == (6, size)


def test_a_variable_is_named_from_the_bank_in_view(make):
    banks = (f'SECTION "{n}", WRAMX[$D000], BANK[{n}] | wIn{n}: ds {n}' for n in (1, 2, 3))
    rom = make(" | ".join(["ld a, 2 | ldh [$FF70], a | ld a, [$D000] | ret", *banks]))
    assert "(wIn2+0) is read before" in str(fault_of(rom, "cgb"))


def test_sprites_from_unwritten_oam_are_one_finding(make, tmp_path, capsys):
    make("ld a, $83 | ldh [$FF40], a | .wait: ldh a, [$FF44] | REPT 3 | ret c | ENDR | jr .wait")
    assert main(["fuzz", str(tmp_path), "--frames", "300", "-j1"]) == 1
    out, err = capsys.readouterr()
    assert re.search(r"Findings +1\n", out)
    assert "the LCD shows sprites, so $FE00 is read" in err and "clear all of OAM" in err


def costs(rom, frames=4):
    console = boot(rom)
    console.tick(3)
    with console.profile() as profile:
        console.tick(frames)
    return profile.routines


EACH_FRAME = "ei | halt | call {} | jr Game"


def test_a_local_label_belongs_to_its_routine_and_an_underscore_to_its_name(make):
    code = " | Work: ld b, 10 | .loop: dec b | jr nz, .loop | call _Work | ret | _Work: ret"
    routines = costs(make(EACH_FRAME.format("Work") + code))
    own = 2 + 10 * 4 - 1 + 6 + 4
    assert routines["Work"] == Cost(4 * own, 4 * (own + 4), 4)
    assert routines["_Work"] == Cost(4 * 4, 4 * 4, 4)
    assert set(routines) == {"Game", "Work", "_Work", "(VBlank interrupt)"}


@pytest.mark.parametrize(
    ("code", "vectors", "name", "cycles"),
    [
        ("call Long", f"{VBLANK} | Long: ds 60, 0 | ret", "Long", 60 + 4),
        ("nop", 'SECTION "v", ROM0[$40] | ds 60, 0 | reti', "(VBlank interrupt)", 5 + 60 + 4),
        ("nop", 'SECTION "v", ROM0[$40] | VBlank: ds 60, 0 | reti', "VBlank", 5 + 60 + 4),
        ("nop", 'SECTION "v", ROM0[$38] | Restart: ds 8, 0 | reti', "(VBlank interrupt)", 5 + 4),
    ],
)
def test_only_an_interrupt_that_is_taken_gets_cycles(make, code, vectors, name, cycles):
    routines = costs(make(f"ei | halt | {code} | jr Game", vectors=vectors))
    assert routines[name] == Cost(4 * cycles, 4 * cycles, 4)
    assert set(routines) - {"(VBlank interrupt)"} <= {"Game", name}


@pytest.mark.parametrize(
    "code",
    [
        'LOAD "fast", HRAM | hFast: nop | .end: ret | ENDL',
        'nop | ret | SECTION "fast", HRAM | hOther: db | hFast: ds 2',
    ],
)
def test_a_routine_in_hram_has_its_name(make, code):
    copy = "ld hl, Image | ld a, [hl+] | ldh [hFast], a | ld a, [hl] | ldh [hFast + 1], a"
    routines = costs(make(f"{copy} | {EACH_FRAME.format('hFast')} | Image: | {code}"))
    assert routines["hFast"] == Cost(4 * 5, 4 * 5, 4)


def test_a_test_reads_labels_and_constants_and_calls_routines(make):
    code = f"""ld a, 7 | ld [wLives], a | ld [wHero.y], a | ld [wScore + 1], a | ret
        DEF LAST EQU 2 | DEF DOWN EQU -3 | EXPORT LAST, DOWN
        Add3: add 3 | ret | _Add3: ret | Table: db 4, 5, 6
        SECTION "state", WRAM0 | wLives: db | wScore: dw | wHero: | .x: db | .y: db | .z: db
        {FAR}"""
    console = boot(make(code))
    console.tick(2)
    names = ("wLives", "wScore", "wHero", "wHero.y", "Table[LAST]", "DOWN")
    assert [console.value(name) for name in names] == [7, 0x700, [0, 7, 0], 7, 6, -3]
    returned = console.call("Add3", a=4)
    assert (returned.a, returned.cycles) == (7, 2 + 4)
    assert console.call("Far").cycles == 4


def test_the_commands(make, tmp_path, capsys):
    """The fuzzer has to press A to meet the bug."""
    rom = make(
        """ei | halt | ld a, $10 | ldh [$FF00], a | ldh a, [$FF00] | rra | call nc, Press | jr Game
        Press: ld a, [wBelow] | ld a, [wBelow + 1] | ret
        _Unused: nop | ret | .color db 1"""
    )
    assert main(["fuzz", str(tmp_path), "--frames", "1000", "-j1"]) == 1
    out, err = capsys.readouterr()
    assert re.search(r"a\.asm:\d+: \$C000 \(wBelow\+0\) is read .*replays it: a\n", err, re.DOTALL)
    assert re.search(r"Reached +17 of 22 lines of code", out)
    assert re.search(r"Never entered +Idle, _Unused\n", out) and re.search(r"Findings +1\n", out)

    assert main(["profile", str(tmp_path), "--frames", "20"]) == 0
    assert re.search(r"Deepest stack +4 of 32 bytes", capsys.readouterr().out)

    assert main(["report", str(tmp_path), "--frames", "20"]) == 0
    page = (tmp_path / "build/report.html").read_text(encoding="utf-8")
    assert '<li class="unrun">        _Unused: nop</li>' in page
    assert '<li class="faulty">        Press: ld a, [wBelow]</li>' in page

    assert main(["web", str(tmp_path)]) == 0
    assert b64encode(rom.read_bytes()) in rom.with_suffix(".html").read_bytes()
