"""`cartsmith play --live` and `--record`. docs/guide/live.md is the manual."""

import argparse
import os
import time
from contextlib import ExitStack
from queue import SimpleQueue

from cartsmith.base.errors import CartsmithError, display_path
from cartsmith.base.files.outputs import Output, check_outputs
from cartsmith.cli.build import build_aloud
from cartsmith.cli.play.live_game import LiveGame, save_recording, say
from cartsmith.cli.play.rebuilds import WATCH, Rebuilds
from cartsmith.cli.shared.built_rom import last_plan
from cartsmith.emulator.console import CYCLES_PER_FRAME
from cartsmith.emulator.play.playthrough import Cartridge
from cartsmith.emulator.play.sdl.controls import Command, Controls
from cartsmith.emulator.play.sdl.speaker import Speaker
from cartsmith.emulator.play.sdl.window import Window
from cartsmith.emulator.pyboy.window import KEYS, noting_stop_signals, require_screen
from cartsmith.emulator.recording import RECORDING
from cartsmith.project.cart import find_cart_file
from cartsmith.project.plan import Plan

_FRAME_SECONDS = CYCLES_PER_FRAME / 2**20
# A game that is later than this gives up the lost time.
_MAX_LATE_SECONDS = 0.05
# A replay looks at the window and the keys this often, and at the clock after each batch.
_REPLAY_SECONDS, _REPLAY_BATCH = 0.1, 30
_FAST_FRAMES = 8


def play_live(options: argparse.Namespace, build_arguments: list[str]) -> int:
    def cartridge_of(plan: Plan) -> Cartridge:
        rom = plan.roms_of(options.target)[0]
        return Cartridge.read(rom, plan.roms[rom])

    if options.record:
        check_outputs([Output(options.record, RECORDING)])
    require_screen("run this on a desktop, or set DISPLAY")
    plan = _first_build(options)
    game = LiveGame(cartridge_of(plan) if plan else None)
    with ExitStack() as stack:
        stops = stack.enter_context(noting_stop_signals())
        window = stack.enter_context(Window())
        _introduce(game, options)
        results: SimpleQueue[Cartridge | str] = SimpleQueue()
        if options.live:
            rebuilds = Rebuilds(
                [*WATCH, *build_arguments], lambda: cartridge_of(last_plan(options))
            )
            results = stack.enter_context(rebuilds).results
        try:
            _run(game, window, results, stops)
        finally:
            if options.record and game.playthrough:
                save_recording(options.record, game.playthrough.recording)
                say(f"Recorded {game.playthrough.frames} frames in {display_path(options.record)}")
    return 0


def _first_build(options: argparse.Namespace) -> Plan | None:
    """In this process, since installing a compiler may need the terminal."""
    find_cart_file(options.dir.resolve())
    try:
        return build_aloud(options).plan
    except CartsmithError:
        if options.live:
            return None  # `watch` meets the same error, shows it and waits for the cure.
        raise


def _introduce(game: LiveGame, options: argparse.Namespace) -> None:
    cartridge = game.playthrough.cartridge if game.playthrough else None
    name = display_path(cartridge.path) if cartridge else "the game"
    say(f"Opening {name} in PyBoy: {KEYS}")
    say("R starts afresh, P pauses, Space runs fast, Esc quits")
    if cartridge and cartridge.may_save:
        say(f"What the game saves now is not kept in {display_path(cartridge.save_file)}")
    if options.record and os.path.isfile(options.record) and os.stat(options.record).st_size:
        say(f"When you quit, the recording in {display_path(options.record)} is replaced")


def _run(
    game: LiveGame, window: Window, results: SimpleQueue[Cartridge | str], stops: list[int]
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
        for _ in range(_FAST_FRAMES if is_fast else 1):
            if (sound := game.play(held)) is not None and not is_fast:
                speaker.play(sound)

        # The old picture stays until the replay has reached it.
        if game.playthrough and not game.playthrough.behind:
            window.set_screen(game.playthrough.console.screenshot())
        if title != game.title:
            window.set_title(title := game.title)
        window.show(game.banner)
        due = max(due + _FRAME_SECONDS, time.monotonic() - _MAX_LATE_SECONDS)
        time.sleep(max(0, due - time.monotonic()))
