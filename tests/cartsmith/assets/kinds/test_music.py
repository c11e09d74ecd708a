"""`kind: music` in a build. The driver is the game's, so these games declare its types alone."""

import random

import pytest

from cartsmith.cli import main
from cartsmith.project import build
from cartsmith.rom import read_symbols
from cartsmith.testing import boot
from tests.cartsmith.audio.music.songs import Stored, Tune, Voice, pattern, solo, uge
from tests.cartsmith.project.tiny import error_of, steps_run
from tests.files import write

HEADER = """\
typedef const unsigned char byte;
typedef void (*hUGERoutine_t)(unsigned char, unsigned int);
typedef struct { byte before[3]; byte *subpattern; byte after; } instrument;
typedef struct {
    byte tempo, *order_cnt, **order1, **order2, **order3, **order4;
    const instrument *duty_instruments, *wave_instruments, *noise_instruments;
    const hUGERoutine_t *routines;
    byte *waves;
} hUGESong_t;
"""
MAIN = """\
#include <gb/gb.h>
#include "theme.h"
unsigned char seen[5];
static void mark(unsigned char tick, unsigned int parameter) { seen[4] = tick + parameter; }
const hUGERoutine_t cues[16] = {0, mark};
void main(void) {
    if (BANK(theme)) SWITCH_ROM(BANK(theme));
    seen[0] = theme.tempo;
    seen[1] = theme.order3[0][2 * 3];
    seen[2] = theme.wave_instruments[0].subpattern[0];
    seen[3] = theme.waves[15];
    theme.routines[1](3, 4);
    for (;;) {}
}
"""


def tune(note=33):
    voices = {(1, 7): Voice(wave=5, steps=pattern({0: (48, 1, 0, 0)}))}
    return solo({2: (note, 7, 6, 1)}, 2, voices=voices, speed=9, title="A <b>", artist="Zoë")


def project(root, keys="routines: cues", header=HEADER, song=None):
    files = {
        "cart.yaml": "name: tiny\ntargets: [dmg]\nmapper: MBC5\nsources: [src]\n"
        "include: [driver]\nassets: art/assets.yaml\n",
        "art/assets.yaml": f"theme: {{kind: music, {keys}}}",
        "art/theme.uge": uge(song or tune()),
        "driver/hUGEDriver.h" if header else "driver/other.h": header,
        "src/main.c": MAIN,
    }
    write(root, files)
    return root


@pytest.mark.parametrize(("key", "bank"), [("", 0), ("bank: auto", 1), ("bank: 3", 3)])
def test_the_game_finds_the_song_through_the_drivers_types(tmp_path, key, bank):
    rom = build(project(tmp_path, f"routines: cues, {key}")).roms["dmg"]
    assert read_symbols(rom.with_suffix(".sym"))["_theme"].bank == bank
    with boot(rom, "dmg") as console:
        console.tick(20)
        assert list(console.read("seen", 5)) == [9, 33, 48, 0x55, 7]


def test_a_changed_note_compiles_no_c(tmp_path):
    steps_run(project(tmp_path))
    write(tmp_path, {"art/theme.uge": uge(tune(34))})
    steps = steps_run(tmp_path)
    assert "asset theme" in steps
    assert not [step for step in steps if step.endswith(".c")]
    address = read_symbols(tmp_path / "build/tiny.sym")["_theme"].address
    assert Stored((tmp_path / "build/tiny.gb").read_bytes(), address).cell(0, 2, 2) == (34, 1, 6, 1)


@pytest.mark.parametrize(
    ("header", "message"),
    [
        ("", "hUGEDriver.h"),
        (HEADER.replace("const instrument *", "byte *"), "this hUGEDriver.h is older"),
        (HEADER.replace("tempo, *order_cnt", "tempo, t2, t3, t4, order_cnt"), "another hUGESong_t"),
    ],
    ids=["missing", "older", "newer"],
)
def test_the_wrong_driver_fails_the_build(tmp_path, header, message):
    project(tmp_path, header=header)
    write(tmp_path, {"src/main.c": '#include "theme.h"\nvoid main(void) {}\n'})
    error = error_of(tmp_path)
    assert message in error
    assert "hUGEDriver 6" in error


def test_routines_must_be_a_name(tmp_path):
    assert "yaml:1: 'cues.c' is not a name in C" in error_of(project(tmp_path, "routines: cues.c"))


def test_a_song_too_long_for_its_bank(tmp_path):
    rng = random.Random(1)
    patterns = {key: [(rng.randrange(72), 0, 0, 0) for _ in range(64)] for key in range(88)}
    song = Tune(patterns, [tuple(range(key, key + 4)) for key in range(0, 88, 4)])
    error = error_of(project(tmp_path, "bank: auto", song=song))
    assert "more than a ROM bank holds" in error
    assert "split the song" in error


def test_it_shows_in_the_report(tmp_path):
    assert main(["report", str(project(tmp_path))]) == 0
    page = (tmp_path / "build/report.html").read_text(encoding="utf-8")
    assert "music · “A &lt;b&gt;” by Zoë · 0:10 long · " in page
    assert "its notes" in page
