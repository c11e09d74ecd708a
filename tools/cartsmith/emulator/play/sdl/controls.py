"""The keyboard and gamepads."""

from enum import Enum, auto

import sdl2

from cartsmith.emulator.names import Button
from cartsmith.emulator.recording import Held

KEYS = "arrows are the d-pad; A is A, S is B, Enter is Start, Backspace is Select"


class Command(Enum):
    QUIT = auto()
    AFRESH = auto()
    PAUSE = auto()
    FAST = auto()
    FULL_SCREEN = auto()


_KEYS: dict[int, Button | Command] = {
    sdl2.SDLK_RIGHT: "right",
    sdl2.SDLK_LEFT: "left",
    sdl2.SDLK_UP: "up",
    sdl2.SDLK_DOWN: "down",
    sdl2.SDLK_a: "a",
    sdl2.SDLK_s: "b",
    sdl2.SDLK_BACKSPACE: "select",
    sdl2.SDLK_RETURN: "start",
    sdl2.SDLK_ESCAPE: Command.QUIT,
    sdl2.SDLK_r: Command.AFRESH,
    sdl2.SDLK_p: Command.PAUSE,
    sdl2.SDLK_SPACE: Command.FAST,
    sdl2.SDLK_F11: Command.FULL_SCREEN,
}
# SDL's A is the lower button, where a Game Boy has B.
_PAD: dict[int, Button] = {
    sdl2.SDL_CONTROLLER_BUTTON_DPAD_RIGHT: "right",
    sdl2.SDL_CONTROLLER_BUTTON_DPAD_LEFT: "left",
    sdl2.SDL_CONTROLLER_BUTTON_DPAD_UP: "up",
    sdl2.SDL_CONTROLLER_BUTTON_DPAD_DOWN: "down",
    sdl2.SDL_CONTROLLER_BUTTON_B: "a",
    sdl2.SDL_CONTROLLER_BUTTON_A: "b",
    sdl2.SDL_CONTROLLER_BUTTON_BACK: "select",
    sdl2.SDL_CONTROLLER_BUTTON_START: "start",
}


class Controls:
    def __init__(self) -> None:
        self._down: set[Button] = set()
        sdl2.SDL_InitSubSystem(sdl2.SDL_INIT_GAMECONTROLLER)

    def poll(self) -> tuple[Held, list[Command]]:
        """A button that went down and up since the last poll counts as held, this once."""
        tapped: set[Button] = set()
        commands = []
        event = sdl2.SDL_Event()
        while sdl2.SDL_PollEvent(event):
            meaning, is_down = _meaning(event)
            if isinstance(meaning, Command):
                commands += [meaning] if is_down else []
            elif meaning and is_down:
                self._down.add(meaning)
                tapped.add(meaning)
            elif meaning:
                self._down.discard(meaning)
            elif event.type == sdl2.SDL_CONTROLLERDEVICEADDED:
                sdl2.SDL_GameControllerOpen(event.cdevice.which)
        return frozenset(self._down | tapped), commands


def _meaning(event: sdl2.SDL_Event) -> tuple[Button | Command | None, bool]:
    if event.type == sdl2.SDL_QUIT:
        return Command.QUIT, True
    if event.type in (sdl2.SDL_KEYDOWN, sdl2.SDL_KEYUP) and not event.key.repeat:
        return _KEYS.get(event.key.keysym.sym), event.type == sdl2.SDL_KEYDOWN
    if event.type in (sdl2.SDL_CONTROLLERBUTTONDOWN, sdl2.SDL_CONTROLLERBUTTONUP):
        return _PAD.get(event.cbutton.button), event.type == sdl2.SDL_CONTROLLERBUTTONDOWN
    return None, False
