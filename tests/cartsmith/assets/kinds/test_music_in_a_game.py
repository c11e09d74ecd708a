"""Songs in a game, by the kit and by the game's own code, with a driver that outlasts the blank."""

import re

import pytest

from cartsmith.cli import main
from cartsmith.project import build
from cartsmith.testing import boot
from tests.cartsmith.assets.game import CART, build_game
from tests.cartsmith.assets.kinds.test_music import HEADER
from tests.cartsmith.audio.music.songs import solo, uge
from tests.cartsmith.project.tiny import command, replace
from tests.files import REPOSITORY, write

pytestmark = pytest.mark.usefixtures("on_each_toolchain")

GUIDE = REPOSITORY / "docs/guide/music.md"
SCX = 0xFF43
SONG = uge(solo({0: (33, 0, 0, 0)}))
DRIVER = {
    "hUGEDriver.h": HEADER
    + """\
void hUGE_init(const hUGESong_t *song);
void hUGE_dosound(void);
void hUGE_reset_wave(void);
extern volatile unsigned char hUGE_mute_mask;
""",
    # A tick takes 2,400 M-cycles, or two blanks. The real driver's can take more than one.
    "driver.s": """\
        .area _DATA
_hUGE_mute_mask:: .ds 1
_hUGE_current_wave:: .ds 1
_ticks:: .ds 1
_scroll_at_tick:: .ds 1
        .area _HOME
_hUGE_dosound::
        ldh     a, (0x43)
        ld      (_scroll_at_tick), a
        ld      hl, #_ticks
        inc     (hl)
        ld      b, #240
1$:     ld      a, (hl)
        ld      a, (hl)
        ld      a, (hl)
        dec     b
        jr      nz, 1$
_hUGE_init::
_hUGE_reset_wave::
        ret
""",
}
HEAD = '#include <gb/gb.h>\n#include <cartsmith/sound.h>\n#include "theme.h"\n'
START_MUSIC = "void start_music(void) { CRITICAL { hUGE_init(&theme); add_VBL(hUGE_dosound); } }\n"
START_AUDIO = """\
void audio_tick(void) {
    cs_sound_tick();
    hUGE_mute_mask = cs_sound_channels();
    hUGE_dosound();
}
void start_audio(void) {
    cs_sound_init();
    CRITICAL { hUGE_init(&theme); add_VBL(audio_tick); }
}
"""
MUSIC_TICK = """\
void music_tick(void) {
    uint8_t before = CURRENT_BANK;
    SWITCH_ROM(BANK(theme));
    hUGE_dosound();
    SWITCH_ROM(before);
}
"""
START_TIMER = """\
static void timer_tick(void) { enable_interrupts(); hUGE_dosound(); }
void start_timer(void) {
    TMA_REG = theme_TIMER_MODULO;
    TAC_REG = 4;
    CRITICAL { add_TIM(timer_tick); }
    set_interrupts(IE_REG | TIM_IFLAG);
}
"""
BLINKING = """\
#include <gb/gb.h>
void start_music(void);
uint16_t blinks;
void main(void) {
    start_music();
    for (;; blinks++) {
        DISPLAY_OFF;
        DISPLAY_ON;
    }
}
"""
WATCHING = """\
#include <gb/gb.h>
void start_music(void);
void start_timer(void);
uint8_t late_blanks;
static void watch(void) { late_blanks |= LY_REG < 144; }
void main(void) {
    CRITICAL { add_VBL(watch); }
    start_music();
    start_timer();
    for (;;) vsync();
}
"""
INTERRUPTED = """\
#include <gb/gb.h>
void hUGE_dosound(void);
uint16_t blinks;
void main(void) {
    CRITICAL { add_LCD(hUGE_dosound); add_TIM(hUGE_dosound); }
    STAT_REG = STATF_LYC;
    for (;; blinks++) {
        LYC_REG = 120 + blinks;
        TAC_REG = 6; /* A step of 16 cycles, set to end near line 145. */
        set_interrupts(blinks < 34 ? VBL_IFLAG | LCD_IFLAG : 0);
        if (blinks >= 34) {
            while (LY_REG != 140) {}
            TIMA_REG = 200 + (blinks & 31);
            set_interrupts(TIM_IFLAG);
        }
        DISPLAY_OFF;
        DISPLAY_ON;
    }
}
"""


def ticks_in(console, frames):
    before = console.read_int("ticks")
    console.tick(frames)
    return (console.read_int("ticks") - before) % 256


@pytest.fixture
def platformer(tmp_path):
    assert main(["new", str(tmp_path), "--template", "platformer"]) == 0
    write(tmp_path, {"assets/theme.uge": SONG, **{f"src/{n}": DRIVER[n] for n in DRIVER}})
    replace(tmp_path / "assets/assets.yaml", "win:", "theme: {kind: music}\nwin:")
    replace(tmp_path / "cart.yaml", "sources:", "include: [src]\nsources:")
    source = tmp_path / "src/main.c"
    replace(source, "void main(", '#include "theme.h"\nvoid main(')
    (effects_only,) = re.findall(r"cs_sound_init[^}]*cs_sound_tick\)[^}]*}", source.read_text())
    replace(source, effects_only, f"{effects_only} cs_music_play(theme);")
    return build(tmp_path).roms["dual"]


def test_the_platformer_with_a_song_runs_and_scrolls_only_in_the_blank(platformer):
    for model in ("dmg", "cgb"):
        with boot(platformer, model, noise=1) as console:
            console.tick(60)
            console.press("start")
            console.run_until(lambda: console.read_int("is_playing"), limit=60)
            console.hold("right")
            scrolls = set()
            for _ in range(90):
                assert ticks_in(console, 1) == 1
                assert console.read_int("scroll_at_tick") == console.read_int(SCX)
                scrolls.add(console.read_int(SCX))
            assert len(scrolls) > 10


def game_with(root, main, sound=""):
    """`main` is in a file that knows nothing of sound."""
    cart = CART.format(target="dmg").replace("[main.c]", "[main.c, sound.c, driver.s]")
    files = {"cart.yaml": f"{cart}include: [.]\n", "theme.uge": SONG, **DRIVER}
    files["sound.c"] = HEAD + sound
    rom = build_game(root, "theme: {kind: music}", main, "dmg", **files)
    return boot(rom, "dmg", noise=1)


def test_a_game_with_only_a_song_can_switch_the_screen_off(tmp_path):
    with game_with(tmp_path, BLINKING, START_MUSIC) as console:
        console.tick(10)
        assert ticks_in(console, 60) > 20
        assert console.read_int("blinks", 2) > 10


def test_the_guides_game_plays(tmp_path):
    code = re.findall(r"```c\n(.*?)```", GUIDE.read_text(encoding="utf-8"), re.DOTALL)[0]
    with game_with(tmp_path, code) as console:
        console.tick(10)
        assert ticks_in(console, 60) == 60


@pytest.mark.parametrize(
    ("code", "is_mended"),
    [
        (START_MUSIC, False),
        (START_AUDIO, False),
        (MUSIC_TICK + START_AUDIO.replace("hUGE_dosound", "music_tick"), True),
    ],
    ids=["directly", "through a handler", "mended"],
)
def test_a_banked_song_that_a_handler_does_not_switch_to(tmp_path, code, is_mended):
    cart = CART.format(target="dmg").replace("[main.c]", "[main.c, driver.s]")
    files = {"cart.yaml": f"{cart}include: [.]\n", "theme.uge": SONG, "a.bin": b"1", **DRIVER}
    files["assets.yaml"] = "theme: {kind: music, bank: 1}\na: {kind: binary, bank: 2}"
    write(tmp_path, files | {"main.c": HEAD + code + "void main(void) {}\n"})
    result = command("cartsmith", "build", "--strict", cwd=tmp_path)
    assert result.returncode == (not is_mended), result.stderr
    assert is_mended or "hUGE_dosound reads theme, in bank 1" in result.stderr


def test_a_song_on_the_timer_holds_up_no_vertical_blank(tmp_path):
    music = START_MUSIC.replace("add_VBL(hUGE_dosound);", "")
    with game_with(tmp_path, WATCHING, music + START_TIMER) as console:
        console.tick(20)
        assert ticks_in(console, 200) in (198, 199)  # It drifts through every line of the frame.
        assert console.read_int("late_blanks") == 0


def test_no_interrupt_hangs_display_off_or_moves_it_into_the_picture(tmp_path):
    """A long handler begins at each line near the blank; then the timer's, at any cycle."""
    with game_with(tmp_path, INTERRUPTED) as console:
        console.tick(10)
        console.run_until(lambda: console.read_int("blinks", 2) > 160, limit=500, render=False)
