"""Builds watchdog.wasm from the C beside it. With `--check`, it only compares."""

import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path
from subprocess import run

from cartsmith.base.errors import CartsmithError, display_path, run_command
from cartsmith.base.files.atomic import write_if_changed
from cartsmith.emulator.watchdog.machine import MODULE_FILE

# Browsers have had these three features since 2021.
_TARGET = ("--target=wasm32-freestanding", "-mcpu=mvp+bulk_memory+sign_ext+nontrapping_fptoint")
_COMPILE = ("-std=c11", "-O2", "-Wall", "-Wextra", "-Werror", "-fvisibility=hidden")
_LINK = ("-nostdlib", "-s", "-rdynamic", "-Wl,--no-entry", "-Wl,-z,stack-size=16384")


def _compiled() -> bytes:
    if find_spec("ziglang") is None:
        raise CartsmithError("this needs zig", hint="run `pip install -e '.[machine]'`")
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, MODULE_FILE.name)
        zig = (sys.executable, "-m", "ziglang", "cc", *_TARGET, *_COMPILE, *_LINK)
        if run([*zig, "watchdog.c", "-o", output], cwd=MODULE_FILE.parent).returncode:
            raise CartsmithError("it does not compile", file=MODULE_FILE.with_suffix(".c"))
        return output.read_bytes()


def main() -> int:
    content = _compiled()
    if sys.argv[1:] != ["--check"]:
        write_if_changed(MODULE_FILE, content)
    elif content != MODULE_FILE.read_bytes():
        raise CartsmithError(
            "its C gives other bytes", file=MODULE_FILE, hint="run `./doit machine`"
        )
    print(f"{display_path(MODULE_FILE)} is up to date: {len(content):,} bytes")
    return 0


if __name__ == "__main__":
    sys.exit(run_command(main))
