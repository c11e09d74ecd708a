"""The C console behind the watchdog, and its ctypes binding."""
