"""Asks make what it would run, for which target and in which folder.

Even a dry run runs `$(shell ...)`, any line that starts another make, and the rules that make
included Makefiles. So it runs in a copy of the project.
"""

import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from cartsmith.importer.commands import UnreadableError

NAMES = ("make", "gmake", "mingw32-make")
TIMEOUT_SECONDS = 60
MAX_COPIED_BYTES = 16 * 1024 * 1024

# Every make reads this first, also those that the first one starts.
_MARK = "cartsmith-folder "
_PRELUDE = f"$(info {_MARK}$(CURDIR))\n.NOTPARALLEL:\n"
_OPTIONS = ("--dry-run", "--always-make", "--keep-going", "--debug=b,v")
_STARTS = re.compile(r" *Must remake target [`'](.*)'\.")
_ENDS = re.compile(r" *(Successfully remade|Failed to remake) target file .*")
_CHATTER = re.compile(
    r"GNU Make |Built for |Copyright \(C\)|License GPL|This (is free|program built)|There is NO "
    r"|PARTICULAR PURPOSE|Reading makefiles|Updating (makefiles|goal targets)|Re-executing"
    r"| *(File|Prerequisite|Making|Target) [`']|\S*make(\.exe)?(\[\d+\])?: |Removing intermediate"
    r"| *(Finished prerequisites|No need to remake|Giving up on)"
    r"|Main thread handle|(Creating|Cleaning up) temporary batch file|find_and_set_shell"
    r"|Reading makefile [`']| *(Recipe|Commands) (of|for) [`']"
)
# Each prerequisite is indented further than its target.
_CONSIDERS = re.compile(r"( *)(?:Considering target|Pruning) file [`'](.*)'\.")
_NO_RULE = re.compile(r"No rule to make target [`'](.*?)', needed by")
_LEVELS_MIRRORED = 4


class Line(NamedTuple):
    text: str
    folder: Path
    target: str
    needs: tuple[str, ...]


class DryRun(NamedTuple):
    """`missing` are the files that make wanted and has no rule for."""

    lines: list[Line]
    errors: list[str]
    missing: list[str]
    makefiles: list[Path]


@cache
def find_make() -> str | None:
    return next(filter(None, map(shutil.which, NAMES)), None)


@contextmanager
def dry_runner(root: Path, variables: Mapping[str, str]) -> Iterator["DryRunner"]:
    with tempfile.TemporaryDirectory(prefix="cartsmith-", ignore_cleanup_errors=True) as scratch:
        yield DryRunner(root, Path(scratch).resolve(), variables)


class DryRunner:
    def __init__(self, root: Path, scratch: Path, variables: Mapping[str, str]) -> None:
        self._root, self._scratch = root, scratch
        # The copy of `_real` is `_mirror`.
        self._real, self._mirror = root, root
        self._is_copied = False
        own = ("MAKEFLAGS", "MAKELEVEL", "MFLAGS")
        self._variables = {name: value for name, value in variables.items() if name not in own}
        self._variables |= {"LC_ALL": "C", "MAKEFILES": (scratch / "prelude.mk").as_posix()}
        (scratch / "prelude.mk").write_text(_PRELUDE, encoding="ascii")

    def run(self, folder: Path, arguments: Sequence[str]) -> DryRun:
        if (make := find_make()) is None:
            raise UnreadableError("there is no `make` here to read it with: install GNU make")
        self._copy_once()
        if folder.is_relative_to(self._real):
            folder = self._mirror / folder.relative_to(self._real)
        try:
            result = subprocess.run(
                [make, *_OPTIONS, *arguments],
                cwd=folder,
                env=self._variables | {"PWD": str(folder)},
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=TIMEOUT_SECONDS,
            )
        except subprocess.TimeoutExpired:
            raise UnreadableError(f"its dry run took over {TIMEOUT_SECONDS} seconds") from None
        except OSError as error:
            raise UnreadableError(f"make cannot run: {error.strerror}") from error
        output, complaints = (self._as_if_in_place(each) for each in (result.stdout, result.stderr))
        errors = [line for line in complaints.splitlines() if "***" in line]
        lines, missing = list(_lines(output, self._root)), _NO_RULE.findall(complaints)
        return DryRun(lines, errors, missing, list(dict.fromkeys(_makefiles(output, self._root))))

    def _as_if_in_place(self, printed: bytes) -> str:
        text = printed.decode(errors="surrogateescape").replace("\r\n", "\n")
        return text.replace(self._mirror.as_posix(), self._real.as_posix().rstrip("/"))

    def _copy_once(self) -> None:
        """Links stand in for the folders around the project, so that `..` still leads to them."""
        if self._is_copied:
            return
        self._is_copied, above = True, list(self._root.parents)[:_LEVELS_MIRRORED]
        real, mirror = (above or [self._root])[-1], self._scratch / "copy"
        try:
            is_whole = True
            for folder in reversed(above):
                (copied := mirror / folder.relative_to(real)).mkdir()
                others = (n for n in _listed(folder) if not self._root.is_relative_to(folder / n))
                is_whole &= all(_link(copied / name, folder / name) for name in others)
            if is_whole or not _looks_outside(self._root):
                _copy(self._root, mirror / self._root.relative_to(real), self._scratch)
                self._real, self._mirror = real, mirror
        except OSError as error:
            raise UnreadableError(f"the project cannot be copied for a dry run: {error}") from error


def _link(link: Path, target: Path) -> bool:
    """Windows may allow none. A Makefile that needs them then has its dry run in place."""
    with suppress(OSError):
        link.symlink_to(target)
    return os.path.lexists(link)


def _looks_outside(root: Path) -> bool:
    files = (path for path in root.iterdir() if re.search(r"(?i)makefile|\.mk$", path.name))
    return any(b".." in file.read_bytes() for file in files if file.is_file())


def _listed(folder: Path) -> list[str]:
    return os.listdir(folder) if os.access(folder, os.R_OK) else []


def _copy(source: Path, copied: Path, scratch: Path) -> None:
    if source.is_symlink():
        _link(copied, source.readlink())
    elif source.name in (".git", ".venv", "node_modules"):
        _link(copied, source)
    elif source.is_dir():
        copied.mkdir()
        for name in _listed(source) if source != scratch else ():
            _copy(source / name, copied / name, scratch)
    elif (
        source.is_file()
        and os.access(source, os.R_OK)
        and source.stat().st_size <= MAX_COPIED_BYTES
    ):
        shutil.copy2(source, copied)
    else:
        copied.touch()


def _lines(output: str, folder: Path) -> Iterator[Line]:
    """Between a target's start and its end come its commands, and any make that they start."""
    open_targets: list[tuple[Path, str, tuple[str, ...]]] = []
    needs: dict[str, list[str]] = {}
    above: list[tuple[int, str]] = []
    for text in re.split(r"(?<!\\)\n", output):
        if text.startswith(_MARK):
            folder = Path(text.removeprefix(_MARK))
        elif found := _STARTS.fullmatch(text):
            open_targets.append((folder, found[1], tuple(needs.pop(found[1], ()))))
        elif found := _CONSIDERS.fullmatch(text):
            while above and above[-1][0] >= len(found[1]):
                above.pop()
            if above:
                needs.setdefault(above[-1][1], []).append(found[2])
            above.append((len(found[1]), found[2]))
        elif _ENDS.fullmatch(text) and open_targets:
            folder = open_targets.pop()[0]
        elif open_targets and text.strip() and not _CHATTER.match(text):
            yield Line(text, *open_targets[-1])


def _makefiles(output: str, folder: Path) -> Iterator[Path]:
    for new_folder, name in re.findall(rf"^{_MARK}(.*)|^Reading makefile [`'](.*?)'", output, re.M):
        folder = Path(new_folder or folder)
        if name and not name.endswith(".d") and os.path.isfile(folder / name):
            yield Path(os.path.normpath(folder / name))
