"""Plain `play` keeps the battery in the `.sav` file."""

import os
import signal
import time

import pytest

from cartsmith.cli.play.live_game import LiveGame
from cartsmith.cli.shared.games import game_in_file
from cartsmith.emulator.cartridge import Cartridge, Save
from cartsmith.rom import Header, Mapper
from tests.cartsmith.cli.play.walker import NOTHING, A, B
from tests.cartsmith.emulator.assembly import HEADER, assemble
from tests.cartsmith.project.tiny import start

# Counts boots in $A000, and the frames with A held in $A001. B crashes, and fills the RAM.
COUNTER = """
_start:: ld sp, #0xE000 | ld hl, #0xA000 | call count | inc l | ld a, #1 | ldh (IE), a
1$: xor a | ldh (IF), a | halt | nop
    ld a, #0x10 | ldh (P1), a | ldh a, (P1) | bit 1, a | jr z, 2$ | rra | call nc, count | jr 1$
2$: ld a, #0x0A | ld (0), a | ld sp, #0xA100 | jp 0x7000
count: ld a, #0x0A | ld (0), a | ld a, (hl) | inc a | and #15 | ld (hl), a | xor a | ld (0), a | ret
"""
PATIENCE = 120


def play(game, *frames):
    for held in frames:
        game.play(held)


@pytest.fixture
def switch_on(tmp_path):
    return lambda header=HEADER: LiveGame(
        game_in_file(assemble(tmp_path, COUNTER, header)), keeps_save=True
    )


@pytest.fixture
def save(tmp_path):
    return tmp_path / "lines.sav"


@pytest.mark.skipif(os.name == "nt", reason="Windows has neither these signals nor links")
@pytest.mark.parametrize(
    ("header", "size"), [(HEADER, 8192), (Header("", Mapper.MBC2, battery=True), 512)]
)
def test_no_way_of_ending_play_loses_the_save(tmp_path, save, header, size):
    rom, synced = assemble(tmp_path, COUNTER, header), tmp_path / "synced.sav"
    save.symlink_to(synced)
    env = {"SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy", "CARTSMITH_EMULATOR": "watchdog"}
    for boots, number in enumerate([signal.SIGKILL, signal.SIGINT, signal.SIGHUP], 1):
        with start("cartsmith", "play", rom, cwd=tmp_path, env=env) as process:
            deadline = time.monotonic() + PATIENCE
            while not (synced.exists() and synced.read_bytes()[0] == boots):
                assert process.poll() is None and time.monotonic() < deadline
                time.sleep(0.02)
            process.send_signal(number)
            assert process.wait(PATIENCE) == (-number if number == signal.SIGKILL else 0)
        assert synced.read_bytes() == bytes([boots]).ljust(size, b"\0")


def test_a_game_that_never_stops_writing_is_saved_too_and_r_keeps_the_save(switch_on, save):
    game = switch_on()
    play(game, *[A] * 15)
    assert save.read_bytes()[:2] == bytes((1, 15))
    play(game, A, A)
    game.start_afresh()
    play(game, NOTHING, NOTHING)
    assert save.read_bytes()[:2] == bytes((2, 1))


@pytest.mark.parametrize("size", [2, 32768])
def test_a_save_of_another_size_loses_nothing(switch_on, save, size):
    save.write_bytes(b"\4" * size)
    play(switch_on(), NOTHING, NOTHING)
    assert save.read_bytes() == (b"\5" + b"\4" * (size - 1)).ljust(8192, b"\0")


def test_an_mbc2_save_with_two_half_bytes_in_a_byte(switch_on, save):
    save.write_bytes(b"\x21\x43" * 128)
    play(switch_on(Header("", Mapper.MBC2, battery=True)), NOTHING, NOTHING)
    assert save.read_bytes() == b"\2\2\3\4" + b"\1\2\3\4" * 127


def test_a_crash_spoils_no_save(switch_on, save):
    game = switch_on()
    play(game, A, NOTHING, B, NOTHING)
    game.write_save()
    assert "[crash]" in game.banner.text and any(game.playthrough.console.sram()[2:])
    assert save.read_bytes() == bytes((1, 1)).ljust(8192, b"\0")


def test_a_save_that_cannot_be_written_shows_until_one_can(switch_on, save):
    game = switch_on()
    save.mkdir()
    play(game, NOTHING, NOTHING)
    assert "lines.sav: cannot write" in game.banner.text
    save.rmdir()
    play(game, A, NOTHING)
    assert (game.banner, save.read_bytes()[:2]) == (None, bytes((1, 1)))


def test_a_clock_has_run_on_since_the_save(switch_on, tmp_path, save, monkeypatch):
    header = Header("", Mapper.MBC3, ram_kib=8, battery=True, rtc=True)
    cartridge = Cartridge.read(assemble(tmp_path, COUNTER, header))
    save.write_bytes(cartridge.join_save(Save(bytes(8192), bytes((1, 2, 3, 4, 0)), 1000)))
    monkeypatch.setattr(time, "time", lambda: 1000 + 3600)
    game = switch_on(header)
    monkeypatch.setattr(time, "time", lambda: 9999)  # As after a long pause.
    play(game, *[NOTHING] * 60)
    game.write_save()
    assert game.playthrough.recording.clock == bytes((1, 2, 4, 4, 0))
    assert cartridge.split_save(save.read_bytes())[1:] == (bytes((2, 2, 4, 4, 0)), 4601)
