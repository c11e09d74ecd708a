"""A window, keys and sound for the watchdog, on SDL."""

import warnings

with warnings.catch_warnings():
    warnings.filterwarnings("ignore", "Using SDL2 binaries")
    import sdl2  # noqa: F401
