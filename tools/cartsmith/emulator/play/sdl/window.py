"""Shows a console's screen, with a banner over it when there is something to say."""

import os
import sys
from typing import Self

import sdl2
from PIL import Image

from cartsmith.base.errors import CartsmithError
from cartsmith.emulator.console import SCREEN_HEIGHT, SCREEN_WIDTH
from cartsmith.emulator.play.banner import Banner

SCALE = 3
WIDTH, HEIGHT = SCREEN_WIDTH * SCALE, SCREEN_HEIGHT * SCALE

# SDL falls back on these when it reaches no screen.
_UNSEEN_DRIVERS = (b"offscreen", b"dummy")
_BYTES_PER_PIXEL = 4
_SCREEN_VARIABLES = ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER")


def require_screen() -> None:
    """Says so before a build, and not after it."""
    if sys.platform not in ("win32", "darwin") and not any(map(os.environ.get, _SCREEN_VARIABLES)):
        raise CartsmithError(
            "there is no screen to open a window on",
            hint="run this on a desktop, or set DISPLAY; `cartsmith web` needs only a browser",
        )


class Window:
    def __init__(self) -> None:
        if sdl2.SDL_InitSubSystem(sdl2.SDL_INIT_VIDEO):
            raise _no_window(sdl2.SDL_GetError())
        is_unseen = sdl2.SDL_GetCurrentVideoDriver() in _UNSEEN_DRIVERS
        if is_unseen and not os.environ.get("SDL_VIDEODRIVER"):
            raise _no_window(b"no screen answers")
        sdl2.SDL_StopTextInput()  # Or macOS offers accents while A is held.
        middle, flags = sdl2.SDL_WINDOWPOS_CENTERED, sdl2.SDL_WINDOW_RESIZABLE
        self._window = sdl2.SDL_CreateWindow(b"cartsmith", middle, middle, WIDTH, HEIGHT, flags)
        self._renderer = self._window and sdl2.SDL_CreateRenderer(self._window, -1, 0)
        if not self._renderer:
            raise _no_window(sdl2.SDL_GetError())
        sdl2.SDL_RenderSetLogicalSize(self._renderer, WIDTH, HEIGHT)
        self._screen = self._texture(SCREEN_WIDTH, SCREEN_HEIGHT)
        self._band = self._texture(WIDTH, HEIGHT)
        sdl2.SDL_SetTextureBlendMode(self._band, sdl2.SDL_BLENDMODE_BLEND)
        self._banner: Banner | None = None
        self._band_height = 0
        self.set_screen(Image.new("RGB", (SCREEN_WIDTH, SCREEN_HEIGHT)))

    def set_title(self, title: str) -> None:
        sdl2.SDL_SetWindowTitle(self._window, title.encode(errors="replace"))

    def set_screen(self, picture: Image.Image) -> None:
        _fill(self._screen, picture)

    def show(self, banner: Banner | None) -> None:
        if banner and banner != self._banner:
            band = banner.draw(WIDTH)
            _fill(self._band, band)
            self._banner, self._band_height = banner, band.height
        sdl2.SDL_RenderClear(self._renderer)
        sdl2.SDL_RenderCopy(self._renderer, self._screen, None, None)
        if banner:
            drawn = sdl2.SDL_Rect(0, 0, WIDTH, self._band_height)
            place = sdl2.SDL_Rect(0, HEIGHT - self._band_height, WIDTH, self._band_height)
            sdl2.SDL_RenderCopy(self._renderer, self._band, drawn, place)
        sdl2.SDL_RenderPresent(self._renderer)

    def toggle_full_screen(self) -> None:
        full = sdl2.SDL_WINDOW_FULLSCREEN_DESKTOP
        is_full = sdl2.SDL_GetWindowFlags(self._window) & full
        sdl2.SDL_SetWindowFullscreen(self._window, 0 if is_full else full)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        sdl2.SDL_DestroyRenderer(self._renderer)
        sdl2.SDL_DestroyWindow(self._window)
        sdl2.SDL_Quit()

    def _texture(self, width: int, height: int) -> object:
        kind = sdl2.SDL_PIXELFORMAT_RGBA32, sdl2.SDL_TEXTUREACCESS_STREAMING
        return sdl2.SDL_CreateTexture(self._renderer, *kind, width, height)


def _fill(texture: object, picture: Image.Image) -> None:
    area, pixels = sdl2.SDL_Rect(0, 0, *picture.size), picture.convert("RGBA").tobytes()
    sdl2.SDL_UpdateTexture(texture, area, pixels, picture.width * _BYTES_PER_PIXEL)


def _no_window(reason: bytes) -> CartsmithError:
    cause = f"cannot open a window: {reason.decode(errors='replace')}"
    return CartsmithError(cause, hint="run this on a desktop, or check DISPLAY")
