"""Tries a toolchain's programs, and names the cause if one cannot start on this system."""

import errno
import os
import platform
import re
import signal
from pathlib import Path

from cartsmith.base.errors import CartsmithError, Problem
from cartsmith.toolchain.install.store import CACHE_VARIABLE
from cartsmith.toolchain.programs.installation import Toolchain
from cartsmith.toolchain.programs.process import in_code_page, run, scratch_folder

_OWN_BUILD = "build GBDK for this system, and set GBDK_HOME to its folder"
_MOVE = f"set {CACHE_VARIABLE} to another folder, or move the toolchain"
# The words of Linux's and macOS's loaders.
_LACKS_LIBRARY = re.compile(
    r"error while loading shared libraries.*|version .* not found|(Library not loaded|Symbol not).*"
)
_MACOS_BAD_CPU = 86
_WINDOWS_LACKS_DLL = 0xC0000135


def why_it_cannot_run(toolchain: Toolchain, home: Path) -> Problem | None:
    """Compiles a line of C, which also starts the preprocessor and the assembler.

    `home` is the folder to name in the message.
    """
    compiler = toolchain.program("sdcc")
    with scratch_folder() as (scratch, _):
        (scratch / "trial.c").write_text("char trial;\n", encoding="ascii")
        try:
            step = run([compiler, "-msm83", "-c", "trial.c"], scratch)
        except CartsmithError as error:
            if not isinstance(error.__cause__, OSError):
                raise
            cause, hint = _why_not_started(compiler, error.__cause__)
        else:
            if not step.status:
                return None
            cause, hint = _why_it_failed(compiler, step.status, step.output)
    if _is_quarantined(compiler):
        cause = "macOS has put it in quarantine, as it does with a browser's downloads"
        hint = f'if you trust it, run `xattr -dr com.apple.quarantine "{home}"`'
    return Problem(f"its compiler cannot run here: {cause}", home, hint=hint)


def _why_not_started(program: Path, error: OSError) -> tuple[str, str]:
    is_macos = platform.system() == "Darwin"
    if error.errno == errno.ENOEXEC or (is_macos and error.errno == _MACOS_BAD_CPU):
        system = f"{platform.system()} on {platform.machine()}"
        return f"it was built for another processor or system than {system}", _OWN_BUILD
    if error.errno == errno.ENOENT and program.exists():
        cause = "this system lacks the loader that it names, as NixOS and Alpine lack glibc's"
        return cause, _OWN_BUILD
    if error.errno == errno.EACCES and os.name != "nt":
        if not program.stat().st_mode & 0o111:
            return "it is not marked as a program", "unpack it again with tar, which keeps modes"
        if os.statvfs(program).f_flag & getattr(os, "ST_NOEXEC", 0):
            return "its disk is mounted with noexec", _MOVE
    return str(error.strerror), _MOVE


def _why_it_failed(program: Path, status: int, output: str) -> tuple[str, str]:
    if found := _LACKS_LIBRARY.search(output):
        cause = f"this system lacks a library, or has too old a one ({found[0]})"
        return cause, f"install that library, or {_OWN_BUILD}"
    if status == _WINDOWS_LACKS_DLL:
        return "a DLL that it needs is missing", "see whether a virus scanner has removed one"
    if status == -signal.SIGILL:
        return "it uses an instruction that this processor lacks", _OWN_BUILD
    if not in_code_page(str(program)):
        return "its path has letters that the system's code page lacks", _MOVE
    return " ".join(output.split()) or f"it ended with status {status}", _OWN_BUILD


def _is_quarantined(program: Path) -> bool:
    return (
        platform.system() == "Darwin"
        and not run(["xattr", "-p", "com.apple.quarantine", program]).status
    )
