import gzip
import random
from contextlib import suppress

import pytest

from cartsmith.audio.effects.vgm import parse_vgm
from cartsmith.audio.effects.vgm_effect import effect_of
from cartsmith.errors import CartsmithError
from tests.cartsmith.audio.effects.sounds import (
    BEEP,
    TICK,
    Made,
    put,
    random_frames,
    vgm,
    vgm_of,
    wait,
)

NOTE = put(BEEP) + TICK
RESET = [(0x26, 0), (0x26, 0x80), (0x24, 0x77), (0x25, 0xFF), (0x30, 1), (0x12, 8), (0x14, 0x80)]
HISS = [(0x21, 0x11), (0x23, 0x80)]


@pytest.mark.parametrize("beat", [735, 44100 * 70224 / 4194304, 738, 739])
@pytest.mark.parametrize("seed", range(4))
def test_each_tick_gets_a_frame_however_long_the_file(tmp_path, beat, seed):
    frames = random_frames(random.Random(seed), 400)
    data = vgm_of(frames, beat)
    made = Made(tmp_path, *((gzip.compress(data), "", "fx.vgz") if seed % 2 else (data,)))
    assert (made.frames, made.length) == (frames, max(frames) + 1)
    assert (made.channels, made.warnings) == (0b1001, [])


def test_a_log_whose_writes_straddle_the_middle_of_a_frame(tmp_path):
    chance, commands, now = random.Random(0), b"", 0
    for frame in range(300):
        due = round(frame * 738.35) + 340 + chance.randrange(50)
        commands += wait(due - now) + put(BEEP[:2]) + b"\x7f\x7f" + put(BEEP[2:])
        now = due + 32
    assert Made(tmp_path, vgm(commands)).frames == dict.fromkeys(range(300), BEEP)


def test_another_beat_keeps_its_speed(tmp_path):
    made = Made(tmp_path, vgm((put(BEEP) + b"\x63") * 51))
    assert (len(made.frames), max(made.frames), made.warnings) == (51, 60, [])


def test_a_trackers_reset_takes_no_channel_and_gives_no_warning(tmp_path):
    made = Made(tmp_path, vgm(put(RESET) + NOTE))
    assert (made.channels, made.frames, made.warnings) == (0b10, {0: BEEP}, [])


@pytest.mark.parametrize("key", ["noise", "[4]", "[Noise]"])
def test_channels_keeps_only_some(tmp_path, key):
    made = Made(tmp_path, vgm(put(HISS) + NOTE), f"channels: {key}")
    assert (made.channels, made.frames) == (0b1000, {0: HISS})


@pytest.mark.parametrize(
    ("writes", "length"),
    [
        ([(0x17, 0xF7), (0x19, 0x87)], 98),
        ([(0x16, 32), (0x17, 0xF0), (0x19, 0xC7)], 8),
        ([(0x1A, 0x80), (0x1B, 128), (0x1C, 0x20), (0x1E, 0xC7)], 30),
    ],
)
def test_the_channel_is_held_until_the_last_note_ends(tmp_path, writes, length):
    made = Made(tmp_path, vgm(put(writes)))
    assert (made.frames, made.length, made.warnings) == ({0: writes}, length, [])


@pytest.mark.parametrize(
    ("writes", "stop"),
    [
        ([(0x17, 0xF0), (0x19, 0x87)], [(0x17, 8), (0x19, 0x80)]),
        ([(0x21, 0x0A), (0x23, 0x80)], [(0x21, 8), (0x23, 0x80)]),
        ([(0x1A, 0x80), (0x3F, 5), (0x1C, 0x20), (0x1E, 0x87)], [(0x1C, 0)]),
    ],
)
def test_a_note_that_never_ends_is_stopped(tmp_path, writes, stop):
    made = Made(tmp_path, vgm(put(writes) + TICK * 9))
    assert made.frames == {0: writes, 9: stop}
    assert "which is stopped in frame 9" in made.warnings[0]


def test_switching_sound_off_clears_only_its_own_channel(tmp_path):
    made = Made(tmp_path, vgm(NOTE + put([(0x26, 0), *BEEP])))
    assert made.frames[1] == [(0x16, 0), (0x17, 0), (0x18, 0), (0x19, 0)]
    assert "(NR52) in frame 1" in made.warnings[0]


@pytest.mark.parametrize(
    ("data", "keys", "warning"),
    [
        (vgm(NOTE, loop=0xA4), "", "it loops"),
        (vgm(NOTE, clock=4295454), "", "4,295,454 Hz"),
        (vgm(b"\x50\x66\xb3\x87\xf0" + NOTE), "", "left out: 2, the first at byte 0xc0"),
        (vgm(b"\x67\x66\0\2\0\0\0\x66\x66" + NOTE), "", "other chips"),
        (vgm(NOTE + put([(0x24, 0x33)])), "", "(NR50), from frame 1"),
        (vgm(NOTE + put([(0x25, 0xDF)])), "", "(NR51), from frame 1"),
        (vgm(NOTE + put([(0x40, 0)])), "", "0xff40, which is no sound register"),
        (vgm(NOTE), "channels: [pulse2, wave]", "no note on wave"),
        (vgm(put([(0x18, 9)]) + wait(200) + NOTE), "", "faster than once a frame"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_what_is_left_out_is_said(tmp_path, data, keys, warning):
    made = Made(tmp_path, data, keys)
    assert made.frames[0][-3:] == BEEP
    assert [warning in each and "fx.vgm: warning: " in each for each in made.warnings] == [True]


@pytest.mark.parametrize(
    ("data", "keys", "error"),
    [
        (b"", "", "not a VGM"),
        (vgm(NOTE)[:-3], "", "cut short"),
        (vgm(b"\x20"), "", "byte 0xc0 is 0x20"),
        (vgm(b"\x50\x9f"), "", "nothing for a Game Boy"),
        (vgm(put(RESET)), "", "no note on any channel"),
        (vgm(put([(0x26, 0)]) + NOTE), "", "while sound is switched on"),
        (vgm(NOTE), "channels: 1", "its notes are on pulse2"),
        (vgm(NOTE), "channels: 0", "yaml:1: an item of 'channels' must be"),
        (vgm(NOTE), "channels: []", "yaml:1: 'channels' is empty"),
        (vgm(NOTE + wait(65535) * 202), "", "limit of 300 seconds"),
        (vgm(NOTE * 2400), "", "a ROM bank holds"),
        (gzip.compress(vgm(NOTE))[:-9], "", "packing is damaged"),
        # The damaged end is never reached.
        (gzip.compress(vgm(TICK * 3_000_000))[:-9], "", "unpacked, it is over the limit"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_errors(tmp_path, data, keys, error):
    with pytest.raises(CartsmithError, match=error):
        Made(tmp_path, data, keys)


def test_fuzzing(tmp_path):
    chance, accepted = random.Random(0), 0
    whole = vgm_of(random_frames(chance, 8, range(0x10, 0x40)))
    for _ in range(1500):
        data = bytearray(gzip.compress(whole, mtime=0) if chance.random() < 0.2 else whole)
        for _ in range(chance.randint(1, 4)):
            at = chance.randrange(len(data))
            data[at : at + chance.choice([0, 1, 1, 1, 9])] = chance.randbytes(1)
        with suppress(CartsmithError):
            effect = effect_of(parse_vgm(bytes(data), tmp_path))
            times = [write.frame for write in effect.writes]
            assert [0, *times, effect.frames] == sorted([0, *times, effect.frames])
            assert not {write.register for write in effect.writes} & {0x24, 0x25, 0x26}
            accepted += bool(effect.to_bytes())
    assert accepted > 200
