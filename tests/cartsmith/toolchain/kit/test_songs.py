"""<cartsmith/music.h>, over a stand-in for the driver, which is not part of cartsmith."""

from pathlib import Path

import pytest

from cartsmith.cli import main
from cartsmith.testing import boot
from tests.cartsmith.assets.game import CART
from tests.cartsmith.assets.kinds.test_music import HEADER
from tests.cartsmith.audio.effects.sounds import vgm_of
from tests.cartsmith.audio.music.songs import Tune, uge
from tests.cartsmith.project.tiny import error_of
from tests.conftest import toolchain_named
from tests.files import write

NEAR, FAR, QUICK, TIMED, FROM_TABLE, STOP, PAUSE, RESUME, BEEP, HUM = range(1, 11)
OWN_TICK, WATCH, FAST, ONLY_VBLANK, RACE = range(11, 16)
NR12, NR22, NR50, NR51, NR52 = 0xFF12, 0xFF17, 0xFF24, 0xFF25, 0xFF26
FRAMES_A_SECOND = 59.7275
FILES = {
    "cart.yaml": CART.format(target="dual").replace("main.c", "main.c, far.c") + "include: [.]\n",
    "hUGEDriver.h": HEADER,
    "assets.yaml": """\
near: {kind: music}
far: {kind: music, bank: 2}
quick: {kind: music, bank: 3}
beep: {kind: sound, bank: 4, notes: "pulse2 volume=7 a4:20"}
hum: {kind: sound, bank: 5}
""",
    "near.uge": uge(Tune(speed=3)),
    "far.uge": uge(Tune(speed=4)),
    "quick.uge": uge(Tune(speed=5, timer=224)),
    "hum.vgm": vgm_of({0: [(0x30, 7), (0x1A, 0x80), (0x1C, 0x20), (0x1E, 0x87)], 9: [(0x1A, 0)]}),
    "far.c": '#pragma bank 1\n#include "far.h"\n'
    "void play_far(void) BANKED { cs_music_play(far); }\n",
}


@pytest.fixture(scope="module", params=["sdcc", "gbdk"])
def rom(request, tmp_path_factory):
    toolchain_named(request.param)
    root = tmp_path_factory.mktemp("songs")
    write(root, FILES | {"main.c": Path(__file__).with_name("songs.c").read_text()})
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CARTSMITH_TOOLCHAIN", request.param)
        assert main(["build", "--strict", str(root)]) == 0
    return root / "build/game.gb"


@pytest.fixture(params=["dmg", "cgb"])
def console(request, rom):
    with boot(rom, request.param, noise=1) as console:
        console.tick(10)
        console.is_cgb = request.param == "cgb"
        yield console
        assert (console.read_int("lost_bank"), console.read_int("trespasses")) == (0, 0)


def give(console, *orders):
    for order in orders:
        console.write_int("order", order)
        console.run_until(lambda: not console.read_int("order"))
    console.tick(2)


def ticks_in(console, frames):
    before = console.read_int("ticks", 2)
    console.tick(frames, render=False)
    return console.read_int("ticks", 2) - before


def test_one_call_plays_and_any_number_tick_once_a_frame(console):
    give(console, STOP, PAUSE, RESUME)
    assert (ticks_in(console, 5), console.read_int(NR52) & 0x80) == (0, 0)
    for order, tempo in [(NEAR, 3), (FAR, 4)] * 4:
        give(console, order, order)
        assert (ticks_in(console, 10), console.read_int("tempo")) == (10, tempo)
    assert (console.read_int(NR52) & 0x80, console.read_int(NR50)) == (0x80, 0x77)
    assert (console.read_int("inits"), console.read_int("is_playing")) == (8, 1)


def test_songs_from_a_table_each_have_their_own_clock(console):
    for choice, tempo, rate in ((2, 5, 128), (1, 4, FRAMES_A_SECOND), (2, 5, 128), (0, 3, 59.7)):
        console.write_int("choice", choice)
        give(console, FROM_TABLE)
        assert ticks_in(console, 60) == pytest.approx(rate * 60 / FRAMES_A_SECOND, abs=1)
        assert console.read_int("tempo") == tempo


def test_the_timer_keeps_its_pace_and_holds_up_no_blank(console):
    give(console, WATCH, TIMED)
    for order in (ONLY_VBLANK, FAST) if console.is_cgb else (ONLY_VBLANK,):
        give(console, order)
        console.write_int("late_blanks", 0)
        assert ticks_in(console, 120) == pytest.approx(64 * 120 / FRAMES_A_SECOND, abs=1)
        assert console.read_int("late_blanks") == 0


def test_each_new_song_goes_after_the_games_handlers(console):
    give(console, NEAR, WATCH)
    assert console.read_int("late_blanks")
    give(console, FAR)
    console.write_int("late_blanks", 0)
    console.tick(10)
    assert console.read_int("late_blanks") == 0


@pytest.mark.parametrize(
    "orders", [[OWN_TICK], [NEAR], [QUICK], [OWN_TICK, FAR], [FAR, OWN_TICK], [NEAR, STOP]]
)
def test_an_effect_keeps_its_channel_for_its_own_length(console, orders):
    give(console, *orders)
    console.write_int("order", BEEP)
    envelopes = [console.tick() or console.read_int(NR22) for _ in range(30)]
    assert envelopes.count(0x70) == 20
    assert envelopes[-1] & 0xF0 == 0xA0 * console.read_int("is_playing")


def test_the_song_loads_its_wave_again_and_the_games_own_mutes_stay(console):
    give(console, FAR)
    console.write_int("hUGE_mute_mask", 0b1001)
    give(console, HUM)
    assert (console.read_int("hUGE_mute_mask"), console.read_int("waves")) == (0b1101, 1)
    console.tick(12)
    assert (console.read_int("hUGE_mute_mask"), console.read_int("waves")) == (0b1001, 2)
    give(console, PAUSE, HUM)
    console.tick(12)
    give(console, RESUME)
    assert console.read_int("waves") == 3


@pytest.mark.parametrize("order", [STOP, PAUSE])
def test_stop_and_pause_silence_only_the_song(console, order):
    give(console, NEAR, BEEP, FAR, order)
    assert (console.read_int(NR12), console.read_int(NR22)) == (0, 0x70)
    assert console.read_int(NR51) == (0xFF if order == STOP else 0xF7)
    assert (ticks_in(console, 5), console.read_int("is_playing")) == (0, 0)
    give(console, RESUME)
    assert (ticks_in(console, 5), console.read_int("inits")) == (5 * (order == PAUSE), 2)


def test_a_routine_of_the_song_may_stop_it(console):
    give(console, FAR)
    console.write_int("stops_itself", 1)
    console.tick(3)
    assert (ticks_in(console, 5), console.read_int(NR12), console.read_int(NR22)) == (0, 0, 0)


def test_a_tick_may_come_at_any_point_of_any_call(console):
    console.write_int("order", RACE)
    assert ticks_in(console, 400) > 100


def built_with(root, capsys, body):
    """Returns the warnings and the symbols."""
    code = f"""\
#include <cartsmith/fade.h>
#include "near.h"
#include "quick.h"
uint8_t hUGE_mute_mask, hUGE_current_wave;
void hUGE_dosound(void);
void h(void) {{}}
void main(void) {{ {body} }}
"""
    driver = "void hUGE_init(void) {}\nvoid hUGE_dosound(void) {}\n"
    assets = "near: {kind: music}\nquick: {kind: music}\n"
    write(root, FILES | {"main.c": code, "far.c": driver, "assets.yaml": assets})
    assert main(["build", str(root)]) == 0
    return capsys.readouterr().err, (root / "build/game.sym").read_text()


def test_what_is_linked_and_what_is_warned_of(tmp_path, capsys):
    warnings, symbols = built_with(tmp_path, capsys, "add_VBL(hUGE_dosound);")
    assert "the song quick is timed for the timer" in warnings
    assert "cs_music" not in symbols
    assert "cs_sound" not in symbols

    warnings, symbols = built_with(tmp_path, capsys, "cs_music_play(near);")
    assert "warning" not in warnings
    assert "cs_musictimer" not in symbols

    body = "cs_fade_in(9); add_VBL(h); add_VBL(h); add_VBL(hUGE_dosound); cs_music_play(near);"
    warnings, _ = built_with(tmp_path, capsys, body)
    assert "this use of hUGE_dosound speeds the song up" in warnings
    assert "add_VBL has room for 2 handlers beside the kit's for fades and music" in warnings


def test_a_missing_driver_is_one_error(tmp_path):
    code = '#include "near.h"\nvoid main(void) { cs_music_play(near); }\n'
    files = {"main.c": code, "far.c": "char unused;\n", "assets.yaml": "near: {kind: music}"}
    write(tmp_path, FILES | files)
    assert error_of(tmp_path).count("cs_music_play needs hUGEDriver") == 1
