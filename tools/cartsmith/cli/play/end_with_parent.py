"""Runs a command until this script's standard input closes, then ends it and all that it started.

The system closes a dead process's pipes, so this works even if the starter is killed outright.
Start it in a session of its own: it signals its whole process group.
"""

import os
import signal
import subprocess
import sys
import threading
from contextlib import suppress

_PATIENCE_SECONDS = 2


def main(command: list[str]) -> int:
    # With a handler, and not SIG_IGN, which the command would inherit.
    signal.signal(signal.SIGINT, lambda *_: None)
    child = subprocess.Popen(command, stdin=subprocess.DEVNULL)
    cut = threading.Event()

    def wait_for_cut() -> None:
        os.read(sys.stdin.fileno(), 1)
        cut.set()

    def wait_for_child() -> None:
        child.wait()
        cut.set()

    for wait in (wait_for_cut, wait_for_child):
        threading.Thread(target=wait, daemon=True).start()
    cut.wait()
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/T", "/F", "/PID", str(child.pid)], capture_output=True)
        child.kill()
    else:
        os.killpg(os.getpid(), signal.SIGINT)
        with suppress(subprocess.TimeoutExpired):
            child.wait(_PATIENCE_SECONDS)
        os.killpg(os.getpid(), signal.SIGKILL)
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
