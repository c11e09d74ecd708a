"""From a .uge file to hUGEDriver's data, and back to notes."""

import random
import struct
import tracemalloc

import pytest

from cartsmith.assets.kind import Targets, kind_of
from cartsmith.assets.languages import RGBASM, C
from cartsmith.assets.manifest import load_manifest
from cartsmith.audio.music.huge_overlap import overlapped
from cartsmith.errors import CartsmithError
from tests.cartsmith.audio.music.songs import (
    FAMILIES,
    REST,
    Tune,
    Voice,
    linked,
    pattern,
    random_tune,
    solo,
    uge,
)


@pytest.fixture
def convert(tmp_path):
    def run(content, keys="", language=C):
        (tmp_path / "theme.uge").write_bytes(content)
        (tmp_path / "assets.yaml").write_text(f"theme: {{kind: music, {keys}}}")
        (job,) = load_manifest(tmp_path / "assets.yaml", language=language)
        return kind_of(job).convert(job, Targets(dmg=True, cgb=True))[0]

    return run


def rows_reached(tune):
    """Every (order, row) that is played, from whichever order a game starts."""
    seen, count = set(), len(tune.orders)
    todo = [(order, 0) for order in range(count)]
    while todo:
        order, row = at = todo.pop()
        if at not in seen:
            seen.add(at)
            effects = dict(tune.patterns[key][row][2:] for key in tune.orders[order])
            if 0xB in effects or 0xD in effects or row == 63:
                todo.append(
                    (((effects.get(0xB) or order + 2) - 1) % count, effects.get(0xD, 1) - 1)
                )
            else:
                todo.append((order, row + 1))
    return seen


def check_effect(stored, tune, family, got, wanted):
    if family == 1 and wanted[0] == 9:
        assert (got[0], stored.wave(got[1])) == (9, tune.waves[wanted[1]])
    else:
        assert got == wanted


def check_voice(stored, tune, family, number, v):
    data, subpattern = stored.voice(family, number)
    envelope = v.volume * 16 + (1 - v.softer) * 8 + v.pace
    if family == 0:
        sweep = v.sweep_pace * 16 + v.down * 8 + v.shift
        assert data == [sweep, v.duty * 64 + v.length, envelope, 128 + 64 * v.has_length]
    elif family == 1:
        data[2] = stored.wave(data[2])
        assert data == [v.length, v.level * 32, tune.waves[v.wave], 128 + 64 * v.has_length]
    else:
        assert data[:2] == [envelope, v.short * 128 + v.has_length * 64 + v.length]
    steps = v.steps
    if any(v.macro):
        last = min(tune.speed, 7)
        notes = [90, *(36 + change for change in v.macro)]
        steps = [(note, last * (n == last), 0, 0) for n, note in enumerate(notes, 1)]
    assert bool(subpattern) == bool(steps)
    at = 0
    for _ in range(32 if steps else 0):
        got, wanted = stored.row(subpattern, at), steps[at]
        assert got[:2] == (wanted[0], wanted[1] or int(at == 31))
        check_effect(stored, tune, family, got[2:], wanted[2:])
        at = got[1] - 1 if got[1] else at + 1


@pytest.mark.parametrize("version", [1, 2, 3, 4, 5, 6])
def test_random_songs_come_back_note_for_note(convert, version):
    rng = random.Random(version)
    for _ in range(8):
        tune = random_tune(rng, version)
        stored = linked(convert(uge(tune, version)).data)
        assert (stored.speed, stored.order_count) == (tune.speed, len(tune.orders))
        for order, row in rows_reached(tune):
            for channel, family in enumerate(FAMILIES):
                got = stored.cell(order, row, channel)
                note, number, *effect = tune.patterns[tune.orders[order][channel]][row]
                check_effect(stored, tune, family, got[2:], tuple(effect))
                sounds = number > 0 and note != 90
                assert bool(got[1]) == sounds
                if sounds:
                    check_voice(stored, tune, family, got[1], tune.voices[family, number])
                if not (sounds and family == 2 and version < 4):
                    assert got[0] == note


@pytest.mark.parametrize(("version", "notes"), [(3, [11, 43, 61, 63]), (4, [0, 12, 30, 71])])
def test_old_noise_notes_keep_their_frequency(convert, version, notes):
    tune = solo({row: (note, 1, 0, 0) for row, note in enumerate([0, 12, 30, 71])}, channel=3)
    stored = linked(convert(uge(tune, version)).data)
    assert [stored.cell(0, row, 3)[0] for row in range(4)] == notes


def test_an_old_instrument_on_another_familys_channel_is_a_new_one(convert):
    tune = solo({0: (5, 4, 0, 0)}, channel=2, voices={(0, 4): Voice(level=3, wave=9)})
    stored = linked(convert(uge(tune, 2)).data)
    assert stored.voice(1, 1)[0][1] == 0x20
    assert stored.wave(0) == tune.waves[3]


@pytest.mark.parametrize(("level", "envelope"), [(1, 0xF8), (0, 0xF0)])
def test_a_steady_volume_is_as_the_program_that_saved_it_exports_it(convert, level, envelope):
    voices = {(0, number): Voice(softer=0, level=level) for number in range(1, 16)}
    stored = linked(convert(uge(solo({0: (5, 1, 0, 0)}, voices=voices))).data)
    assert stored.voice(0, 1)[0][2] == envelope


def test_old_gb_studio_repeated_its_keys(convert):
    tune = Tune({0: pattern(), 0x5EED: pattern({0: (7, 0, 0, 0)})}, [(0, 1, 0, 0)])
    stored = linked(convert(uge(tune, 5).replace(struct.pack("<i", 0x5EED), bytes(4))).data)
    assert [stored.cell(0, 0, channel)[0] for channel in range(2)] == [90, 7]


def test_a_pattern_that_was_never_filled_in_is_empty(convert):
    assert linked(convert(uge(Tune(orders=[(0, 5, 0, 0)]))).data).cell(0, 63, 1) == REST


def test_only_what_can_be_played_is_stored(convert):
    cells = {0: (5, 15, 0, 0), 1: (90, 14, 0, 0), 7: (90, 0, 0xD, 1), 8: (9, 13, 0, 0)}
    voices = {(1, 15): Voice(wave=12, steps=pattern({1: (40, 1, 0, 0)}))}
    tune = solo(cells, channel=2, voices=voices)
    tune.patterns |= {2: pattern(cells), 3: pattern({3: (1, 1, 1, 1)})}
    tune.orders.append((0, 0, 2, 0))
    sizes = {array.name: array.rom_bytes for array in convert(uge(tune)).data.arrays}
    # Eight rows and eight empty rows, whose last is also the first of the subpattern's two.
    assert sizes["theme_rows"] == (8 + 8 + 1) * 3
    assert (sizes["theme_wave_instruments"], sizes["theme_waves"]) == (6, 16)
    assert "theme_duty_instruments" not in sizes


def test_rows_after_a_break_stay_if_another_break_leads_there(convert):
    tune = solo({3: (90, 0, 0xD, 0x21), 63: (7, 0, 0, 0)})
    assert linked(convert(uge(tune)).data).cell(0, 63, 0) == (7, 0, 0, 0)


def test_a_wave_number_over_15_keeps_the_waves_in_place(convert):
    tune = solo({0: (90, 0, 9, 0x42), 1: (90, 0, 9, 5)}, channel=2)
    stored = linked(convert(uge(tune)).data)
    assert [stored.cell(0, row, 2)[3] for row in range(2)] == [0x42, 5]
    assert list(map(stored.wave, range(16))) == tune.waves


def test_overlapping_loses_no_run():
    rng = random.Random(1)
    for _ in range(300):
        runs = [bytes(rng.choices(b"aab", k=rng.randrange(9))) for _ in range(rng.randrange(9))]
        assert all(run in overlapped(runs) for run in runs)
    assert overlapped([b"cdef", b"efg", b"abcd", b"bc"]) == b"abcdefg"


def test_its_length_follows_jumps_and_speeds(convert):
    first, second = pattern({3: (90, 0, 0xD, 1)}), pattern({2: (90, 0, 0xF, 2), 9: (90, 0, 0xB, 2)})
    tune = Tune({0: pattern(), 1: first, 2: second}, [(1, 0, 0, 0), (0, 0, 0, 2)], speed=5)
    assert convert(uge(tune)).data.macros == {
        "theme_ORDER_COUNT": 2,
        "theme_TICKS": 4 * 5 + 2 * 5 + 8 * 2,
        "theme_LOOP_TICK": 4 * 5,
        "theme_USES_TIMER": 0,
        "theme_TIMER_MODULO": 187,
    }


def test_a_song_for_the_timer_warns_a_game_in_assembly_until_the_entry_says_so(convert):
    (warning,) = convert(uge(Tune(timer=192)), language=RGBASM).warnings
    assert "warning: the song is timed for 64.0 calls" in warning.message
    made = convert(uge(Tune(timer=192)), "timer: true", RGBASM)
    assert not made.warnings
    assert (made.data.macros["theme_USES_TIMER"], made.data.macros["theme_TIMER_MODULO"]) == (
        1,
        192,
    )


def test_a_routine_that_nobody_supplies_warns_and_returns(convert):
    made = convert(uge(solo({0: (90, 0, 6, 0x73)})))
    assert "warning: effect 6 calls routine 3" in made.warnings[0].message
    stored = linked(made.data)
    assert stored.memory[stored.word(stored.routines + 2 * 3)] == 0xC9


def test_a_jump_that_the_driver_cannot_make_warns(convert):
    voices = {(0, 2): Voice(steps=pattern({31: (40, 32, 0, 0)}))}
    made = convert(uge(solo({0: (5, 2, 0, 0)}, voices=voices)))
    assert "warning: duty instrument 2: hUGEDriver cannot jump" in made.warnings[0].message
    stored = linked(made.data)
    assert stored.row(stored.voice(0, 1)[1], 31) == (40, 1, 0, 0)


def test_values_out_of_range_warn_once(convert):
    made = convert(uge(solo({4: (72, 0, 1, 2), 5: (7, 16, 0, 0), 6: (7, 0, 16, 1)})))
    (warning,) = made.warnings
    assert "warning: pattern 1, row 4" in warning.message
    assert "2 more cells" in warning.message
    cells = [linked(made.data).cell(0, row, 0) for row in (4, 5, 6)]
    assert cells == [(90, 0, 1, 2), (7, 0, 0, 0), (7, 0, 0, 0)]


def test_the_most_orders(convert):
    assert linked(convert(uge(Tune(orders=[(0,) * 4] * 128))).data).order_count == 128


MISTAKES = {
    "the file ends in its version number": b"",
    "this is not a hUGETracker song": b"#pragma bank 255",
    "version 7 of the format, and cartsmith reads 1 to 6": uge(Tune(), 7),
    "near byte 772: the file ends in its instruments": uge(Tune())[:800],
    "the tempo is 0 ticks a row": uge(Tune(speed=0)),
    "the timer's divider is 256": uge(Tune(timer=256)),
    "the song has no orders": uge(Tune(orders=[])),
    "129 orders, and hUGEDriver plays up to 128": uge(Tune(orders=[(0,) * 4] * 129)),
    "order 1, row 5: B10 jumps to order 16, but the last is 1": uge(solo({5: (90, 0, 0xB, 16)})),
    "order 1, row 0: D41 jumps past the end": uge(solo({0: (90, 0, 0xD, 65)})),
}


@pytest.mark.parametrize("message", MISTAKES)
def test_mistakes(convert, message):
    with pytest.raises(CartsmithError, match=f"theme.uge: .*{message}"):
        convert(MISTAKES[message])


def test_a_large_file_is_refused(convert):
    with pytest.raises(CartsmithError, match="over the limit of 4,194,304 bytes"):
        convert(uge(Tune()) + bytes(4 * 1024 * 1024))


@pytest.mark.parametrize(("offset", "part"), [(4, "patterns"), (8 + 4 + 64 * 17, "orders")])
def test_a_huge_count_takes_no_memory(convert, offset, part):
    content = bytearray(uge(Tune(timer=0xAB)))
    struct.pack_into("<I", content, content.index(b"\xab\0\0\0") + offset, 0x7FFFFFFF)
    tracemalloc.start()
    try:
        with pytest.raises(CartsmithError, match=f"the file ends in its {part}"):
            convert(content)
        assert tracemalloc.get_traced_memory()[1] < 8_000_000
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("version", [1, 3, 5, 6])
def test_a_damaged_file_gives_a_song_or_our_error(convert, version):
    rng = random.Random(version)
    whole, refused = uge(random_tune(rng, version), version), 0
    for _ in range(60):
        content = bytearray(whole)
        for _ in range(rng.choice([1, 10, 100])):
            at = rng.choice([rng.randrange(len(content)), -rng.randrange(1, 12000)]) % len(content)
            content[at] = rng.choice([0, 1, 0x0B, 0x0D, 0x7F, 0x80, 0xFF, rng.randrange(256)])
        try:
            linked(convert(content[: rng.choice([None] * 5 + [rng.randrange(len(whole))])]).data)
        except CartsmithError:
            refused += 1
    assert 0 < refused < 60
