"""A live game with no window, and the replay of its recording in tests."""

import pytest

from cartsmith.cli.play.live_game import FAULT_FRAMES, LiveGame
from cartsmith.emulator.cartridge import Cartridge
from cartsmith.emulator.game import Game
from cartsmith.emulator.play.banner import Banner
from cartsmith.emulator.recording import Recording, write_recording
from cartsmith.errors import CartsmithError
from cartsmith.rom import Target
from cartsmith.testing.watchdog import HardwareFault
from tests.cartsmith.cli.play.walker import NOTHING, RIGHT, SELECT, WALK, B, game_of, state_of
from tests.cartsmith.emulator.assembly import assemble


@pytest.fixture
def game(rom):
    game = LiveGame(game_of(rom))
    for held in WALK:
        game.play(held)
    return game


def value(game, name):
    return game.playthrough.console.read_int(name)


def test_a_changed_number_shows_at_the_same_frame(game, rom):
    before = state_of(game.playthrough.console)
    game.take(game_of(rom, speed=3))
    game.replay(10)
    assert game.banner == Banner("Replaying: 19%")
    assert game.play(RIGHT) is None
    game.replay(1000)
    assert (value(game, "x"), game.playthrough.console.frame) == (21, len(WALK))
    assert game.banner is None

    game.take(game_of(rom))
    game.replay(1000)
    assert state_of(game.playthrough.console) == before


def test_a_build_during_a_replay_loses_no_buttons(game, rom):
    for speed, frames in [(3, 32), (4, 1000)]:
        game.take(game_of(rom, speed))
        game.replay(frames)
    assert value(game, "x") == 28


def test_an_error_leaves_the_old_rom_running_until_a_build_succeeds(game, rom):
    same = game_of(rom)
    rom.unlink()
    game.take("main.c:3: error")
    for held in (RIGHT, NOTHING, NOTHING):
        game.play(held)
    assert (value(game, "x"), game.banner) == (8, Banner("main.c:3: error", is_error=True))
    game.take(same)
    assert (game.banner, game.is_replaying) == (None, False)


def test_a_rom_that_the_console_refuses_leaves_the_old_one_running(game, rom, capsys):
    game.take(game_of(rom, cartridge_type=0x22))
    assert "mapper" in capsys.readouterr().err
    assert game.banner.is_error
    assert game.play(NOTHING) is not None


def test_the_first_build_may_fail(rom):
    game = LiveGame(None)
    game.take("main.c:3: error")
    game.start_afresh()
    assert game.play(RIGHT) is None
    game.take(game_of(rom))
    assert game.play(RIGHT) is not None


def test_afresh_needs_no_file_and_forgets_the_buttons(game, rom):
    rom.unlink()
    game.start_afresh()
    for _ in range(30):
        game.play(NOTHING)
    assert (value(game, "x"), value(game, "boots")) == (0, 5)
    assert game.playthrough.recording == Recording("cgb", b"\x04", [], 30)


def test_every_replay_begins_from_the_same_save(game, rom):
    rom.with_suffix(".sav").write_bytes(b"\x63")
    for changed in [{"ram_kib": 32}, {"ram_kib": 0, "battery": False}, {"target": Target.DMG}]:
        game.take(game_of(rom, **changed))
        game.replay(1000)
    assert (value(game, "boots"), game.playthrough.recording.model) == (5, "dmg")
    assert rom.with_suffix(".sav").read_bytes() == b"\x63"


def test_a_pause_outlasts_a_build(game, rom):
    game.is_paused = True
    game.take(game_of(rom, speed=2))
    game.replay(1000)
    assert game.play(RIGHT) is None
    assert (value(game, "x"), game.title) == (14, "cartsmith: walker.gb, paused at frame 53")


def test_a_crash_is_shown_recorded_and_played_past_once_mended(game, rom, boot):
    for held in (SELECT, SELECT, NOTHING):
        game.play(held)
    assert "undefined opcode" in game.banner.text
    assert game.play(NOTHING) is None
    console = boot("cgb", rom=rom)
    with pytest.raises(HardwareFault, match=r"undefined_opcode\+0"):
        console.replay(game.playthrough.recording)
    for speed, is_mended in [(3, False), (2, True)]:
        game.take(game_of(rom, speed))
        game.replay(1000)
        assert not game.is_replaying
        assert (game.banner is None) == is_mended
    assert game.play(NOTHING) is not None


def test_a_fault_shows_once_and_the_game_goes_on_as_a_test_would(game, rom, boot, capsys):
    for held in (B, B, RIGHT, NOTHING):
        game.play(held)
    assert game.banner.is_error and "[echo]" in game.banner.text
    assert capsys.readouterr().err.count("[echo]") == 1
    assert value(game, "x") == 8
    for _ in range(FAULT_FRAMES):
        game.play(NOTHING)
    assert game.banner is None

    console = boot("cgb", rom=rom)
    console.allow("echo")
    console.replay(game.playthrough.recording)
    assert state_of(console) == state_of(game.playthrough.console)
    for silence, is_shown in [(("echo", "far-read"), False), ((), True)]:
        game.take(game_of(rom, silence=silence))
        game.replay(1000)
        assert (game.banner is not None) == is_shown


def test_a_test_replays_the_game_to_the_cycle(game, rom, replay, tmp_path):
    write_recording(tmp_path / "bug.txt", game.playthrough.recording)
    console = replay(tmp_path / "bug.txt", rom=rom)
    assert (console.model, console.frame, console.read_int("boots")) == ("cgb", len(WALK), 5)
    assert state_of(console) == state_of(game.playthrough.console)


@pytest.mark.parametrize("emulator", ["pyboy", "gambatte", "watchdog"])
@pytest.mark.parametrize("model", ["dmg", "cgb"])
def test_each_console_replays_from_power_on(game, rom, boot, emulator, model):
    console = boot(model, emulator=emulator, rom=rom)
    console.tick(30)
    console.press("right")
    console.replay(game.playthrough.recording)
    assert (console.read_int("x"), console.read_int("boots")) == (7, 5)


def test_a_part_of_a_replay_and_each_of_its_frames(rom, boot, tmp_path):
    (tmp_path / "typed.txt").write_text("30 right\n99 end")
    console, seen = boot(rom=rom, sram=b"\x08" * 8192), []
    console.replay(tmp_path / "typed.txt", until=40, each_frame=lambda: seen.append(console.frame))
    console.tick(5)
    assert seen == list(range(1, 41))
    assert (console.read_int("x"), console.read_int("boots")) == (10, 9)
    with pytest.raises(CartsmithError, match="has 99 frames, not 100"):
        console.replay(tmp_path / "typed.txt", until=100)
    with pytest.raises(CartsmithError, match="save needs 8193"):
        console.replay(Recording(save=b"\x01" * 8193))


def test_a_long_message_leaves_most_of_the_game_in_view():
    short, long = (Banner(text).draw(480) for text in ("a b", "x" * 200 + " é€\n" * 10_000))
    assert short.height < long.height < 432 / 2


def test_a_message_shows_in_the_terminal_and_not_again_in_a_replay(tmp_path, capsys):
    says = '_start:: ld d, d | jr 1$ | .dw 0x6464, 0 | .ascii "hello" | 1$: jr 1$'
    game = LiveGame(Game((Cartridge.read(assemble(tmp_path, says)),)))
    game.play(NOTHING)
    assert capsys.readouterr().out == "hello\n"
    game.take(Game((Cartridge.read(assemble(tmp_path, f"{says} | nop")),)))
    game.replay(10)
    assert capsys.readouterr().out.startswith("Replayed ")
