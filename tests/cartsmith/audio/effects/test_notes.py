import math
import random
from contextlib import suppress

import pytest

from cartsmith.audio.effects.notes import parse_notes
from cartsmith.cli import main
from cartsmith.errors import CartsmithError
from tests.cartsmith.assets.game import build_game
from tests.cartsmith.audio.effects.sounds import Made
from tests.cartsmith.project.tiny import steps_run
from tests.files import write

NAMES = ["c", "c#", "d", "eb", "e", "f", "f#", "g", "ab", "a", "bb", "b"]
CHORD = """\
pulse1 duty=25 volume=11 fade=1 sweep=-3/2 a4:2 a5  # The lead.
pulse2 w:1 a4:3 r:1
noise volume=5 fade=2 bits=7 n12:1
"""


def notes(folder, text):
    return Made(folder, text, name="fx.txt")


def test_three_channels_play_together(tmp_path):
    made = notes(tmp_path, CHORD)
    lead = [(0x11, 0x40), (0x10, 0x2B), (0x12, 0xB1), (0x13, 0xD6), (0x14, 0x86)]
    assert made.frames == {
        0: [*lead, (0x21, 0x52), (0x22, 0x2C), (0x23, 0x80)],
        1: [(0x16, 0x80), (0x17, 0xC0), (0x18, 0xD6), (0x19, 0x86)],
        2: [(0x12, 0xB1), (0x13, 0x6B), (0x14, 0x87)],
        4: [(0x17, 8), (0x19, 0x80)],
        13: [(0x10, 0)],  # The lead has faded.
    }
    assert (made.channels, made.length, made.warnings) == (0b1011, 13, [])


def test_a_note_that_does_not_fade_stops_with_its_part(tmp_path):
    made = notes(tmp_path, "pulse2 c4:3 noise fade=1 n0:30 pulse2 w:4")
    assert (made.frames[7], made.length) == ([(0x17, 8), (0x19, 0x80)], 30)


def test_random_tunes_come_back(tmp_path):
    chance = random.Random(0)
    tune = [
        (chance.randrange(24, 84), chance.randrange(1, 16), chance.randint(1, 200))
        for _ in range(99)
    ]
    text = " ".join(f"volume={v} {NAMES[n % 12]}{n // 12}:{frames}" for n, v, frames in tune)
    frames = notes(tmp_path, text).frames
    heard = []
    for start, end in zip(frames, list(frames)[1:], strict=False):
        held = dict(frames[start])
        hertz = 131072 / (2048 - (held[0x14] & 7) * 256 - held[0x13])
        heard.append((round(57 + 12 * math.log2(hertz / 440)), held[0x12] >> 4, end - start))
    assert heard == tune


def test_the_noises_are_every_rate_in_order(tmp_path):
    made = notes(tmp_path, "noise " + " ".join(f"n{n}" for n in range(60)))
    values = [value for each in made.frames.values() for at, value in each if at == 0x22]
    every = {(divider or 0.5) * 2**shift for shift in range(14) for divider in range(8)}
    assert [(value & 7 or 0.5) * 2 ** (value >> 4) for value in values] == sorted(every)


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + CHORD.replace("\n", "\r\n"),
        CHORD.encode("utf-16"),
        CHORD.upper().replace(" ", "\xa0\t"),
        CHORD.replace("=", " = ").replace("25", "25%").replace("noise", "noise:"),
        CHORD.replace(" a", ", a").replace("a5", "| a5;"),
    ],
    ids=range(5),
)
def test_as_people_type_it(tmp_path, text):
    assert notes(tmp_path, text).frames == notes(tmp_path, CHORD).frames


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ("c4\n\nh4", "fx.txt:3: 'h4': it is no note"),
        ("b1", "c2 to b8"),
        ("c4:0", "whole number of frames"),
        ("c4:1,5", "'5': it is no note"),
        ("volume=16 c4", "use 0 to 15"),
        ("vol=1 c4", "did you mean 'volume'"),
        ("puls2 c4", "did you mean 'pulse2'"),
        ("pulse2 sweep=+1/1 c4", "pulse2 has no sweep"),
        ("noise c4", "n0 .* to n59"),
        ("n3", "put `noise` before it"),
        ("wave c4", "use a .vgm"),
        ("# Soon.", "no notes"),
        ("c4:18000", "limit of 300 seconds"),
        ("x " * 500, "stopped after 100"),
    ],
    ids=lambda each: each[:12],
)
def test_errors(tmp_path, text, error):
    with pytest.raises(CartsmithError, match=error):
        notes(tmp_path, text)


@pytest.mark.parametrize(
    ("text", "warning"),
    [("c4\nfade=2", ":2: warning: 'fade=2': no note follows"), ("sweep=+1/1 c5", "is silent")],
)
def test_warnings(tmp_path, text, warning):
    assert [warning in each for each in notes(tmp_path, text).warnings] == [True]


@pytest.mark.parametrize(
    ("keys", "error"),
    [
        ("notes: c4 x", "assets.yaml:4: 'x'"),
        ("notes: |\n    c4  # Low.\n\n    x", "assets.yaml:7: 'x'"),
        ("notes: >\n    c4  # Low.\n    e4", "assets.yaml:4: '#' starts a comment"),
        ("notes: c4\n  file: a.txt", "assets.yaml:5: the entry has both"),
        ("notes: c4\n  channels: 1", "assets.yaml:2: 'channels' is for VGM"),
        ("notes: [c4]", "assets.yaml:4: 'notes' must be text"),
        ("bank: 1", "assets.yaml:2: there is no sound 'fx.vgm'"),
    ],
)
def test_inline_notes_give_the_line_of_the_manifest(tmp_path, keys, error):
    with pytest.raises(CartsmithError, match=error):
        Made(tmp_path, manifest=f"# Effects.\nfx:\n  kind: sound\n  {keys}\n")


def test_notes_are_tracked_and_reported(tmp_path):
    entries = "a: {{kind: sound, notes: {}}}\nb: {{kind: sound}}"
    source = '#include "a.h"\nvoid main(void) {}\n'
    rom = build_game(tmp_path, entries.format("c4"), source, **{"b.txt": "noise n1:9"})
    for change in ({"assets.yaml": entries.format("d4")}, {"b.txt": "noise n2:9"}):
        before = rom.read_bytes()
        write(tmp_path, change)
        assert not [step for step in steps_run(tmp_path) if step.endswith(".c")]
        assert rom.read_bytes() != before
    assert main(["report", str(tmp_path)]) == 0
    assert "sound · 9 frames · on noise" in (tmp_path / "build/report.html").read_text("utf-8")


def test_fuzzing(tmp_path):
    chance, accepted = random.Random(0), 0
    for _ in range(2000):
        text = list(CHORD)
        for _ in range(chance.randint(1, 3)):
            at = chance.randrange(len(text))
            text[at : at + chance.randrange(3)] = chance.choice("0189abnrw#:=/+-% \n\u00b2\u0663")
        with suppress(CartsmithError):
            accepted += bool(parse_notes("".join(text), tmp_path).to_bytes())
    assert accepted > 100
