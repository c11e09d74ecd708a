"""A window, keys and sound for PyBoy's console, on the SDL that PyBoy brings.

PyBoy's own window closes with its ROM, and a new one would take the focus from the editor at
every save. This one stays.
"""

import warnings

with warnings.catch_warnings():
    warnings.filterwarnings("ignore", "Using SDL2 binaries")
    import sdl2  # noqa: F401
