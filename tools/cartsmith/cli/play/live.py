"""`cartsmith play` in cartsmith's own window. docs/guide/live.md is the manual."""

import argparse
import os
import signal
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from queue import SimpleQueue

from cartsmith.base.errors import CartsmithError, display_path
from cartsmith.base.files.outputs import Output, check_outputs
from cartsmith.cli.build import build_aloud, chosen_game
from cartsmith.cli.play.live_game import LiveGame, save_recording, say
from cartsmith.cli.play.rebuilds import WATCH, Rebuilds
from cartsmith.cli.shared.built_rom import last_plan
from cartsmith.cli.shared.games import rom_file
from cartsmith.emulator.console import CYCLES_PER_FRAME
from cartsmith.emulator.game import Game
from cartsmith.emulator.play.sdl.controls import KEYS, Command, Controls
from cartsmith.emulator.play.sdl.speaker import RATE, Speaker
from cartsmith.emulator.play.sdl.window import Window, require_screen
from cartsmith.emulator.recording import RECORDING, read_recording
from cartsmith.project.cart import find_cart_file

_FRAME_SECONDS = CYCLES_PER_FRAME / 2**20
# A game that is later than this gives up the lost time.
_MAX_LATE_SECONDS = 0.05
# A replay looks at the window and the keys this often, and at the clock after each batch.
_REPLAY_SECONDS, _REPLAY_BATCH = 0.1, 30
_FAST_FRAMES = 8
_STOP_SIGNALS = ("SIGINT", "SIGTERM", "SIGHUP")


def play_in_window(options: argparse.Namespace, build_arguments: list[str]) -> int:
    if options.record:
        check_outputs([Output(options.record, RECORDING)])
    inputs = options.inputs and read_recording(options.inputs)
    if not rom_file(options):
        find_cart_file(options.dir.resolve())
    require_screen()
    keeps_save = not (options.live or options.record or inputs)
    game = LiveGame(_first_game(options), keeps_save=keeps_save, inputs=inputs)
    with ExitStack() as stack:
        stops = stack.enter_context(_noting_stop_signals())
        window = stack.enter_context(Window())
        _introduce(game, options)
        results: SimpleQueue[Game | str] = SimpleQueue()
        if options.live:
            rebuilds = Rebuilds(
                [*WATCH, *build_arguments], lambda: last_plan(options).game(options.target)
            )
            results = stack.enter_context(rebuilds).results
        try:
            _run(game, window, results, stops)
        finally:
            game.write_save()
            if options.record and game.playthrough:
                save_recording(options.record, game.playthrough.recording)
                say(f"Recorded {game.playthrough.frames} frames in {display_path(options.record)}")
    return 0


def _first_game(options: argparse.Namespace) -> Game | None:
    """Built in this process, since installing a compiler may need the terminal."""
    if not options.live:
        return chosen_game(options)
    try:
        plan = build_aloud(options).plan
    except CartsmithError:
        return None  # `watch` meets the same error, shows it and waits for the cure.
    return plan.game(options.target)


@contextmanager
def _noting_stop_signals() -> Iterator[list[int]]:
    """So that the game ends between two frames, and its save and its recording are written."""
    stops: list[int] = []
    numbers = [getattr(signal, name) for name in _STOP_SIGNALS if hasattr(signal, name)]
    before = {n: signal.signal(n, lambda number, _: stops.append(number)) for n in numbers}
    try:
        yield stops
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def _introduce(game: LiveGame, options: argparse.Namespace) -> None:
    cartridge = game.playthrough.cartridge if game.playthrough else None
    say(f"Opening {display_path(cartridge.path) if cartridge else 'the game'}: {KEYS}")
    say("R starts afresh, P pauses, Space runs fast, Esc quits")
    if cartridge and cartridge.has_battery and not game.keeps_save:
        say(f"What the game saves now is not kept in {display_path(cartridge.save_file)}")
    if options.record and os.path.isfile(options.record) and os.stat(options.record).st_size:
        say(f"When you quit, the recording in {display_path(options.record)} is replaced")


def _run(
    game: LiveGame, window: Window, results: SimpleQueue[Game | str], stops: list[int]
) -> None:
    controls, speaker = Controls(), Speaker()
    is_fast, title, due = False, "", time.monotonic()
    while not stops:
        held, commands = controls.poll()
        for command in commands:
            match command:
                case Command.QUIT:
                    return
                case Command.AFRESH:
                    game.start_afresh()
                case Command.PAUSE:
                    game.is_paused = not game.is_paused
                case Command.FAST:
                    is_fast = not is_fast
                case Command.FULL_SCREEN:
                    window.toggle_full_screen()
        while not results.empty():
            game.take(results.get())

        until = time.monotonic() + _REPLAY_SECONDS
        while game.is_replaying and time.monotonic() < until:
            game.replay(_REPLAY_BATCH)
        seconds = _FRAME_SECONDS
        for _ in range(_FAST_FRAMES if is_fast else 1):
            if (sound := game.play(held)) is not None and not is_fast:
                speaker.play(sound)
                seconds = len(sound) / RATE  # A switch of the LCD cuts a frame short.

        # The old picture stays until the replay has reached it.
        if game.playthrough and not game.playthrough.behind:
            window.set_screen(game.playthrough.console.screenshot())
        if title != game.title:
            window.set_title(title := game.title)
        window.show(game.banner)
        due = max(due + seconds, time.monotonic() - _MAX_LATE_SECONDS)
        time.sleep(max(0, due - time.monotonic()))
