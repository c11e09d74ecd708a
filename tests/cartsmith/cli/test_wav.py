import wave

import numpy as np
import pytest

from cartsmith.cli import main
from tests.cartsmith.audio.effects.sounds import BEEP, TICK, put, vgm
from tests.cartsmith.audio.music.songs import solo, uge
from tests.cartsmith.toolchain.rgbds.game import make_game, needs_rgbds
from tests.files import write

# Stands in for hUGEDriver. It starts a note at the tick whose number is 8 times the song's tempo.
DRIVER = """\
	.area _DATA
left:	.ds 1
	.area _HOME
_hUGE_init::
	ld a, (de)
	add a
	add a
	add a
	ld (left), a
	ret
_hUGE_dosound::
	ld hl, #left
	dec (hl)
	ret nz
	ld a, #0xF0
	ldh (0x17), a
	ld a, #0x87
	ldh (0x19), a
	ret
"""
# As in hUGEDriver, the entry points for C are there only with this define.
RGBDS_DRIVER = """\
SECTION "driver", ROM0
IF DEF(GBDK)
_hUGE_init::
    ld a, $F0
    ldh [$FF17], a
    ld a, $87
    ldh [$FF19], a
_hUGE_dosound::
    ret
ENDC
"""


@pytest.fixture
def game(tmp_path, monkeypatch):
    files = {
        "cart.yaml": "name: game\nmapper: MBC5\nsources: [src]\nassets: assets.yaml\n",
        "src/main.c": "This does not compile.",
        "assets.yaml": "tune: {kind: sound, bank: 2, notes: 'a4:30 c6 r:10'}\n"
        "song: {kind: music, bank: auto, routines: cues}\nblob: {kind: binary, file: song.uge}",
        "song.uge": uge(solo({}, speed=2)),
    }
    write(tmp_path, files)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def heard(path):
    with wave.open(str(path)) as file:
        assert file.getparams()[:3] == (2, 2, 48_000)
        samples = np.frombuffer(file.readframes(file.getnframes()), "<i2").reshape(-1, 2)
    assert (samples[:, 0] == samples[:, 1]).all()
    return samples[:, 0].astype(float)


def hertz(samples):
    return np.abs(np.fft.rfft(samples, 480_000)).argmax() / 10


@pytest.mark.usefixtures("on_each_toolchain")
def test_an_effect_has_its_pitch_and_length(game):
    assert main(["wav", "tune"]) == 0
    samples = heard(game / "tune.wav")
    assert hertz(samples[2000:24000]) == pytest.approx(440, abs=0.5)
    assert hertz(samples[26000:48000]) == pytest.approx(1048.6, abs=0.5)  # The chip's nearest C.
    loud = np.flatnonzero(np.abs(samples) > 1500)
    assert (loud[0], loud[-1] - loud[0]) == pytest.approx((800, 60 * 803.6), abs=400)
    assert abs(samples.mean()) < 20
    assert not samples[-800:].any()


@pytest.mark.usefixtures("on_each_toolchain")
@pytest.mark.parametrize(("timer", "rate"), [(None, 59.73), (224, 128)])
def test_a_song_plays_on_the_games_driver(game, timer, rate):
    write(game, {"src/driver.s": DRIVER, "song.uge": uge(solo({}, speed=2, timer=timer))})
    assert main(["wav", "song", "-o", "out/a.wav"]) == 0
    samples = heard(game / "out/a.wav")
    assert len(samples) / 48_000 == pytest.approx(128 / rate, abs=0.02)
    assert np.flatnonzero(samples)[0] / 48_000 == pytest.approx(16 / rate, abs=0.01)
    assert hertz(samples) == pytest.approx(512, abs=1)


@needs_rgbds
def test_a_song_plays_on_the_driver_of_a_game_in_assembly(game):
    keys = "sources: [main.asm, driver.asm]\nassets: assets.yaml\nflags: [-Wl-llayout.link]"
    make_game(game, keys=keys, **{"driver.asm": RGBDS_DRIVER, "layout.link": "ROM0\n"})
    write(game, {"assets.yaml": "song: {kind: music}"})
    assert main(["wav", "song"]) == 0
    assert hertz(heard(game / "song.wav")) == pytest.approx(512, abs=1)


def test_a_file_needs_no_game(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    write(tmp_path, {"a b.vgm": vgm(put(BEEP) + TICK, loop=1)})
    for _ in range(2):  # It replaces its own WAV.
        assert main(["wav", "a b.vgm", "--seconds", "2"]) == 0
    assert len(heard(tmp_path / "a b.wav")) == pytest.approx(96_000, abs=804)
    assert "a b.vgm: warning: it loops" in capsys.readouterr().err


@pytest.mark.parametrize("words", [[], ["-o", "tune.wav"]])
def test_a_users_wav_is_kept(game, capsys, words):
    write(game, {"tune.wav": (own := b"RIFF\4\0\0\0WAVE")})
    assert main(["wav", "tune", *words]) == 1
    assert "tune.wav: this is a sound that cartsmith did not write" in capsys.readouterr().err
    assert (game / "tune.wav").read_bytes() == own


def test_a_missing_compiler_is_explained(game, monkeypatch, capsys):
    for name in ("PATH", "GBDK_HOME", "GBDKDIR"):
        monkeypatch.setenv(name, "")
    monkeypatch.setenv("CARTSMITH_TOOLCHAIN", "gbdk")
    monkeypatch.setenv("CARTSMITH_OFFLINE", "1")
    monkeypatch.setenv("CARTSMITH_CACHE", str(game / "cache"))
    assert main(["wav", "tune"]) == 1
    said = capsys.readouterr().err
    assert said.startswith("`cartsmith wav` needs GBDK or SDCC") and "set GBDK_HOME" in said


def test_a_wav_on_stdout_is_all_that_is_there(game, capsysbinary):
    assert main(["wav", "tune", "-o", "-"]) == 0
    printed = capsysbinary.readouterr().out
    assert main(["wav", "tune"]) == 0
    assert printed == (game / "tune.wav").read_bytes()


@pytest.mark.parametrize(
    ("words", "error"),
    [
        ("tune -o assets.yaml", "this is a settings file"),
        ("tune -o missing/../assets.yaml", "this is a settings file"),
        ("tune -o src", "this is a folder"),
        ("tuen", "did you mean 'tune'"),
        ("blob", "makes no sound"),
        ("cart.yaml", "no sound effect or song"),
        ("song", "add hUGEDriver to 'sources'"),
    ],
)
def test_an_error_writes_nothing(game, capsys, words, error):
    def files():
        return {path: path.read_bytes() for path in game.rglob("*") if path.is_file()}

    before = files()
    assert main(["wav", *words.split()]) == 1
    assert error in capsys.readouterr().err
    assert files() == before
