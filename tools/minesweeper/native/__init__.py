"""gb/core, built as a shared library and played through ctypes."""
