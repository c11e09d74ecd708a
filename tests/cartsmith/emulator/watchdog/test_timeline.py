"""Programs whose costs follow from their instructions, frame by frame."""

import pytest

from cartsmith.emulator.console import CYCLES_PER_FRAME
from cartsmith.emulator.recording import Recording
from cartsmith.emulator.watchdog.profile import Cost
from cartsmith.emulator.watchdog.timeline import measure
from tests.cartsmith.emulator.assembly import HEADER, assemble

LINE = 114
FAST = "ld a, #1 | ldh (KEY1), a | stop |"
START = "_start:: ld sp, #0xE000 | {} xor a | ldh (IF), a | inc a | ldh (IE), a | ei |"
RETURN_FROM_INTERRUPT = "| _on_vblank:: reti |"
# Taking the interrupt, the vector's jump, and reti.
INTERRUPT = 5 + 4 + 4
CALL, LOAD_PAIR, JUMP = 6, 3, 3
SPEND = "| _spend:: dec bc | ld a, b | or c | jr nz, _spend | ret |"


def spent(laps):
    return 7 * laps + 3


@pytest.fixture
def timeline(boot, tmp_path):
    def run(text, span=range(4, 12), model="dmg", first="", header=HEADER, recording=None):
        rom = assemble(tmp_path, START.format(first) + text + SPEND, header)
        return measure(boot(model, rom=rom), recording or Recording(), span)

    return run


def missed(result):
    return [frame.number for frame in result.frames if frame.missed]


@pytest.mark.parametrize(("model", "first", "dots"), [("dmg", "", 4), ("cgb", FAST, 2)])
def test_the_share_of_a_frame_at_either_speed(timeline, model, first, dots):
    text = "_game:: halt | ld bc, #1000 | call _spend | jr _game" + RETURN_FROM_INTERRUPT
    result = timeline(text, model=model, first=first)
    game = 1 + LOAD_PAIR + CALL + JUMP
    cycles = INTERRUPT + game + spent(1000)
    assert [(f.number, f.busy, f.polling, f.missed) for f in result.frames] == [
        (number, cycles * dots, 0, False) for number in range(4, 12)
    ]
    assert result.routines == {
        "spend": Cost(8 * spent(1000), 8 * spent(1000), 8),
        "game": Cost(8 * game, 8 * (game + spent(1000)), 0),
        "(VBlank interrupt)": Cost(8 * (5 + 4), 8 * INTERRUPT, 8),
        "on_vblank": Cost(8 * 4, 8 * 4, 8),
        "start": Cost(0, 8 * (game + spent(1000)), 0),
        "(start)": Cost(0, 8 * (game + spent(1000)), 0),
    }
    assert result.double_speed == bool(first)


def test_the_worst_frame_takes_in_all_that_its_work_misses(timeline):
    result = timeline(
        """ld d, #6
        _game:: halt | ld bc, #100 | call _spend | dec d | call z, _slow | jr _game
        _slow:: ld bc, #6000 | call _spend | ret"""
        + RETURN_FROM_INTERRUPT
    )
    assert missed(result) == [6, 7]
    assert result.worst.frames == range(6, 9)
    slow = LOAD_PAIR + CALL + 4
    assert result.worst.routines["slow"] == Cost(slow, slow + spent(6000), 1)
    assert result.worst.routines["spend"] == Cost(*[spent(100) + spent(6000)] * 2, 2)
    assert result.worst.routines["(VBlank interrupt)"].total == 3 * INTERRUPT
    assert result.worst.busy == 4 * sum(cost.own for cost in result.worst.routines.values())


def test_the_last_cycle_that_misses_no_frame(timeline):
    def frames_missed(nops):
        text = f"_game:: halt | ld bc, #2500 | call _spend | .rept {nops} | nop | .endm | jr _game"
        return missed(timeline(text + RETURN_FROM_INTERRUPT))

    room = CYCLES_PER_FRAME - (INTERRUPT + 1 + LOAD_PAIR + CALL + JUMP + spent(2500))
    assert (frames_missed(room - 1), len(frames_missed(room + 1))) == ([], 4)


def test_banks_that_share_an_address_are_told_apart(timeline):
    result = timeline(
        """_game:: halt
            ld a, #2 | ld (0x2000), a | call _two
            ld a, #3 | ld (0x2000), a | ld hl, #_three | call _to_hl | jr _game
        _to_hl:: jp (hl)"""
        + RETURN_FROM_INTERRUPT
        + """.area _CODE_2 | _two:: nop | ret
        .area _CODE_3 | _three:: ld bc, #10 | jp _spend | .area _CODE"""
    )
    assert result.routines["two"] == Cost(8 * 5, 8 * 5, 8)
    assert result.routines["three"] == Cost(8 * 7, 8 * (7 + spent(10)), 8)
    assert result.routines["to_hl"] == Cost(8, 8, 8)


def test_recursion_counts_once_and_an_interrupt_is_not_its_victims_cost(timeline):
    result = timeline(
        """ld a, #10 | ldh (LYC), a | ld a, #0x40 | ldh (STAT), a | ld a, #3 | ldh (IE), a
        _game:: halt | ldh a, (LY) | cp #144 | jr nz, _game | ld d, #3 | call _descend | jr _game
        _descend:: ld bc, #400 | call _spend | dec d | call nz, _descend | ret
        _on_stat:: push af | push bc | ld bc, #5 | call _spend | pop bc | pop af | reti"""
        + RETURN_FROM_INTERRUPT
    )
    own = 3 * (LOAD_PAIR + CALL + 1 + 4) + 2 * CALL + 3
    assert result.routines["descend"] == Cost(8 * own, 8 * (own + 3 * spent(400)), 8 * 3)
    assert result.routines["spend"] == Cost(*[8 * (3 * spent(400) + spent(5))] * 2, 8 * 4)
    assert result.deepest_stack == 2 + 2 + 2 + 4 + 2
    assert result.deepest_calls[-5:] == ["descend", "spend", "(STAT interrupt)", "on_stat", "spend"]


def test_code_without_a_symbol_is_charged_to_whatever_goes_there(timeline):
    result = timeline(
        """_game:: halt | call _library | jr _game
        _library:: call _unrelated + 1 | jp _unrelated + 1
        _unrelated:: ret | nop | ret"""
        + RETURN_FROM_INTERRUPT
    )
    assert result.routines["library"] == Cost(*[8 * (CALL + 4 + 2 * 5)] * 2, 8)
    assert "unrelated" not in result.routines


WAITS = {
    "for LY": "1$: ldh a, (LY) | cp #144 | jr nz, 1$",
    "for a line in the picture": "1$: ldh a, (LY) | cp #100 | jr nz, 1$",
    "for LY, and counts": "1$: inc de | ldh a, (LY) | cp #144 | jr nz, 1$",
    "for a flag": "xor a | ldh (0x80), a | 1$: ldh a, (0x80) | or a | jr z, 1$",
    "through a call": """xor a | ldh (0x80), a | 1$: call 2$ | jr z, 1$ | ret
        2$: ldh a, (0x80) | or a""",
}
FLAG = "| _on_vblank:: push af | ld a, #1 | ldh (0x80), a | pop af | reti |"


@pytest.mark.parametrize("wait", WAITS)
def test_a_game_that_polls_is_not_busy_meanwhile(timeline, wait):
    def run(laps):
        game = f"_game:: call _wait | ld bc, #{laps} | call _spend | jr _game"
        return timeline(f"{game} | _wait:: {WAITS[wait]} | ret {FLAG}", range(4, 13))

    quick, slow = run(1000), run(3000)
    assert (missed(quick), quick.pollers[0]) == ([], "wait")
    assert missed(slow) in ([5, 7, 9, 11], [4, 6, 8, 10])
    for frame in quick.frames:
        # The first line of a wait counts as work, and so do the laps that it takes to see one.
        assert spent(1000) + LINE < frame.busy / 4 < spent(1000) + 2 * LINE
        assert abs(frame.busy + frame.polling - 4 * CYCLES_PER_FRAME) <= 4 * CALL


WORK = {
    "a count in memory": "ld hl, #0xC000 | ld (hl), #250 | 1$: dec (hl) | jr nz, 1$",
    "waits for VRAM": """ld hl, #0x8000 | 1$: ldh a, (STAT) | and #2 | jr nz, 1$
        ld (hl+), a | bit 2, h | jr z, 1$""",
    "a copy that minds LY": "ld hl, #0xC000 | 1$: ld (hl+), a | ldh a, (LY) | cp #9 | jr nz, 1$",
    "the same each frame": ".rept 100 | nop | .endm",
}


@pytest.mark.parametrize("work", WORK)
def test_work_is_not_taken_for_polling(timeline, work):
    result = timeline(f"_game:: halt | {WORK[work]} | jp _game {RETURN_FROM_INTERRUPT}")
    assert (len(result.frames), result.pollers) == (8, [])


def test_delay_is_a_wait(timeline):
    text = "_game:: call _delay | jr _game | _delay:: ld c, #0 | 1$: dec c | jr nz, 1$ | ret"
    result = timeline(text + RETURN_FROM_INTERRUPT)
    assert (missed(result), result.pollers, result.routines["delay"].own) == ([], ["delay"], 0)


def test_frames_with_the_lcd_off_are_not_missed(timeline):
    result = timeline(
        """halt | halt | xor a | ldh (LCDC), a | ld bc, #8000 | call _spend
        ld a, #0x91 | ldh (LCDC), a | 1$: halt | jr 1$"""
        + RETURN_FROM_INTERRUPT,
        range(9),
    )
    assert [frame.number for frame in result.frames] == [0, 1, 7, 8]
    assert (missed(result), result.routines["spend"].own) == ([], spent(8000))
    assert "spend" not in result.worst.routines


def test_endless_switching_of_the_lcd_still_ends(timeline):
    result = timeline("di | 1$: xor #0x80 | ldh (LCDC), a | jr 1$", range(100))
    assert (result.frames, result.worst, result.crash) == ([], None, None)


@pytest.mark.parametrize("end", [".db 0xDD", "jp 0x7000"])
def test_a_crash_ends_the_profile(timeline, end):
    result = timeline(f"halt | halt | halt | _last:: {end} {RETURN_FROM_INTERRUPT}", range(9))
    assert (result.span, len(result.frames)) == (range(3), 3)
    assert "the game crashes in frame 2: " in result.crash.headline


def test_a_stack_is_followed_into_the_variables(timeline):
    result = timeline(
        """di | ld bc, #2500 | 1$: push bc | dec bc | ld a, b | or c | jr nz, 1$ | 2$: jr 2$
        .area _DATA | _large:: .ds 0x1000 | .area _CODE"""
    )
    assert result.deepest_stack == 5000 > 0x1000 > result.stack_room


def test_faults_are_named_once_each_and_the_profile_goes_on(timeline):
    result = timeline(
        "_game:: halt | ld (0xF000), a | ld a, (0xC123) | jr _game" + RETURN_FROM_INTERRUPT
    )
    assert [(fault.check, fault.frame) for fault in result.faults] == [
        ("echo", 0),
        ("unwritten", 0),
    ]
    assert (len(result.frames), result.crash) == (8, None)


@pytest.mark.parametrize(
    "load",
    [
        "ld hl, #0x9800 | 3$: ld (hl+), a | bit 1, h | jr z, 3$ | ld bc, #4000 | call _spend",
        "xor a | ldh (LCDC), a | ld a, #0x91 | ldh (LCDC), a | ld bc, #6000 | call _spend",
    ],
    ids=["into VRAM", "with the LCD off"],
)
def test_the_worst_frame_of_play_loads_no_screen(timeline, load):
    text = f"""ld d, #0
        _game:: halt | inc d | ld a, d | cp #12 | jr nz, 1$ | ld bc, #1000 | call _spend | jr _game
        1$: cp #6 | jr nz, _game | {load} | jr _game"""
    result = timeline(text + RETURN_FROM_INTERRUPT, range(2, 30))
    assert result.worst.loads_screen and result.worst.busy > result.worst_of_play.busy
    assert result.worst_of_play.routines["spend"].own == spent(1000)
