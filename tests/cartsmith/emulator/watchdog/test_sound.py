"""The watchdog's sound against Gambatte's: the same pitches and loudness, at the same times."""

import numpy as np
import pytest

from tests.cartsmith.emulator.assembly import assemble

RATES = {"watchdog": 48_000, "gambatte": 32_768}
FRAMES, SLICE_SECONDS, HIGHEST_HERTZ = 48, 0.05, 6000
WAVE = {0x30 + n: (0x02, 0x46, 0x8A, 0xCE, 0xFF, 0x00, 0xF0, 0x77)[n % 8] for n in range(16)}
# Ports and values, in the order of writing.
SOUNDS = {
    **{
        f"pulse of duty {duty}": {0x16: duty << 6, 0x17: 0xF0, 0x18: 0x00, 0x19: 0x87}
        for duty in range(4)
    },
    "fading out": {0x16: 0x80, 0x17: 0xF2, 0x18: 0x40, 0x19: 0x87},
    "fading in": {0x16: 0x80, 0x17: 0x1A, 0x18: 0x40, 0x19: 0x87},
    "cut by its length": {0x16: 0x80, 0x17: 0xF0, 0x18: 0x40, 0x19: 0xC7},
    "sweeping up until it stops": {0x10: 0x76, 0x11: 0x80, 0x12: 0xF0, 0x13: 0, 0x14: 0x87},
    "sweeping down": {0x10: 0x7D, 0x11: 0x80, 0x12: 0xF0, 0x13: 0x80, 0x14: 0x87},
    "wave": {**WAVE, 0x1A: 0x80, 0x1C: 0x20, 0x1D: 0x00, 0x1E: 0x87},
    "wave at a quarter": {**WAVE, 0x1A: 0x80, 0x1C: 0x60, 0x1D: 0x00, 0x1E: 0x87},
    "noise": {0x21: 0xF3, 0x22: 0x64, 0x23: 0x80},
    "short noise": {0x21: 0xF0, 0x22: 0x3B, 0x23: 0x80},
    "on one side": {0x25: 0x20, 0x16: 0x80, 0x17: 0xF0, 0x18: 0x00, 0x19: 0x87},
    "softer on one side": {0x24: 0x72, 0x16: 0x80, 0x17: 0xF0, 0x18: 0x00, 0x19: 0x87},
}
LOUD = {0x16: 0x80, 0x17: 0xF0, 0x18: 0x80, 0x19: 0x87}


def rom_of(folder, writes, first=""):
    """Plays it 3 frames in. Resetting DIV puts the steps of both consoles in the same places."""
    ports = [(0x26, 0), (0x04, 0), (0x26, 0x80), (0x24, 0x77), (0x25, 0xFF), *writes.items()]
    program = f"""_start:: {first} ld b, #3
        1$: ldh a, (LY) | cp #1 | jr nz, 1$ | 2$: ldh a, (LY) | cp #144 | jr nz, 2$
        dec b | jr nz, 1$ |"""
    program += "".join(f"ld a, #{value} | ldh ({port}), a |" for port, value in ports)
    return assemble(folder, program + "3$: jr 3$")


def spectra(boot, rom, emulator, model="dmg"):
    """By slice of time, pitch and side."""
    with boot(model, emulator=emulator, rom=rom) as console:
        console.tick(2)
        sound, rate = console.audio(FRAMES).astype(float), RATES[emulator]
    # Each ends a frame at another point, so time counts from the first loud change.
    sound = sound[np.argmax(np.abs(np.diff(sound.sum(axis=1))) > 200) :]
    size = round(rate * SLICE_SECONDS)
    slices = np.stack([sound[n * size :][:size] for n in range(1, 14)])
    slices -= slices.mean(axis=1, keepdims=True)
    levels = np.abs(np.fft.rfft(slices * np.hanning(size)[:, None], axis=1)) / size
    return levels[:, 3 : round(HIGHEST_HERTZ * SLICE_SECONDS)]


def likeness(a, b):
    return (a * b).sum() / np.linalg.norm(a) / np.linalg.norm(b)


@pytest.mark.parametrize("name", SOUNDS)
def test_each_sound_is_as_on_gambatte(boot, tmp_path, name):
    def heard(writes):
        rom = rom_of(tmp_path, writes)
        return [spectra(boot, rom, emulator) for emulator in RATES]

    (ours, theirs), (our_loud, their_loud) = heard(SOUNDS[name]), heard(LOUD)
    assert likeness(ours, theirs) > 0.97 > likeness(our_loud, theirs)
    loudness = np.linalg.norm(ours) / np.linalg.norm(our_loud)
    assert loudness == pytest.approx(np.linalg.norm(theirs) / np.linalg.norm(their_loud), rel=0.08)


def test_double_speed_changes_neither_pitch_nor_pace(boot, tmp_path):
    plain, fast = (
        spectra(boot, rom_of(tmp_path, SOUNDS["fading out"], first), "watchdog", "cgb")
        for first in ("", "ld a, #1 | ldh (KEY1), a | stop |")
    )
    assert likeness(plain, fast) > 0.99


def test_the_rate_and_that_frames_join_without_a_click(boot, tmp_path):
    rom = rom_of(tmp_path, LOUD)
    whole, parts = boot(rom=rom), boot(rom=rom)
    for console in (whole, parts):
        console.allow("hang")
        console.tick(5)
    sound = whole.audio(600)
    assert len(sound) == pytest.approx(600 * 70224 / 2**22 * 48_000, abs=1)
    assert (np.concatenate([parts.audio(1) for _ in range(600)]) == sound).all()
    assert abs(sound[4800:].mean()) < 5


def test_a_note_too_high_to_hear_leaves_no_lower_one(boot, tmp_path):
    console = boot(rom=rom_of(tmp_path, LOUD | {0x18: 0xFD}))  # 43.7 kHz
    console.tick(5)
    assert console.audio(20)[4800:].std() < 10
