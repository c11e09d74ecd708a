"""The console on PyBoy, and PyBoy's own window."""
