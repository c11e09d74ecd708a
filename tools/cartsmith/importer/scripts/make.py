"""Asks make what it would run, for which target and in which folder.

Even a dry run runs `$(shell ...)`, any line that starts another make, and the rules that make
included Makefiles. So it runs in a `Mirror`, with copies of the neighbours that it names.
"""

import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from cartsmith.base.text.textfile import decode
from cartsmith.importer.model.commands import UnreadableError
from cartsmith.importer.scripts.mirror import Mirror
from cartsmith.importer.scripts.neighbours import neighbours

NAMES = ("make", "gmake", "mingw32-make")
TIMEOUT_SECONDS = 60

# Every make reads this first, also those that the first one starts.
_MARK = "cartsmith-folder:"
# The mark has a line of its own, so it does not count where `$(shell make)` has joined the lines.
_PRELUDE = f"$(info {_MARK})\n$(info {_MARK}$(CURDIR))\n.NOTPARALLEL:\n"
_OPTIONS = ("--dry-run", "--always-make", "--keep-going", "--debug=b,v,m")
_STARTS = re.compile(r" *Must remake target [`'](.*)'\.")
_ENDS = re.compile(r" *(Successfully remade|Failed to remake) target file .*")
_CHATTER = re.compile(
    r"GNU Make |Built for |Copyright \(C\)|License GPL|This (is free|program built)|There is NO "
    r"|PARTICULAR PURPOSE|Reading makefiles|Re-executing"
    r"| *(File|Prerequisite|Making|Target) [`']|\S*make(\.exe)?(\[\d+\])?: |Removing intermediate"
    r"| *(Finished prerequisites|No need to remake|Giving up on)"
    r"|Main thread handle|(Creating|Cleaning up) temporary batch file|find_and_set_shell"
    r"|Reading makefile [`']| *(Recipe|Commands) (of|for) [`']"
)
# Each prerequisite is indented further than its target.
_CONSIDERS = re.compile(r"( *)(?:Considering target|Pruning) file [`'](.*)'\.")
_NO_RULE = re.compile(r"No rule to make target [`'](.*?)', needed by")
_FAILED = re.compile(r"\*\*\* \[(?:.*:\d+: )?(.*)\] Error \d+")
_NO_PROGRAM = re.compile(r"^\S*make\S*: (\S+): (?:No such file|Command not found)", re.MULTILINE)
_NOT_FOUND = re.compile(r"([^\s:*'][^:*'\n]*)'?: No such file or directory")
_FOLDER = re.compile(rf"^{_MARK}\n{_MARK}(.*)", re.MULTILINE)
_MOST_RUNS = 8


class Line(NamedTuple):
    """With `was_run`, make was updating its Makefiles: the text may be what a program printed."""

    text: str
    folder: Path
    target: str
    needs: tuple[str, ...]
    was_run: bool


class DryRun(NamedTuple):
    """`missing` are the files that make wanted and has no rule for, or whose rule failed.

    `is_cut_short` says that the neighbours were too large to be copied whole.
    """

    lines: list[Line]
    errors: list[str]
    missing: list[str]
    makefiles: list[Path]
    is_cut_short: bool


@cache
def find_make() -> str | None:
    return next(filter(None, map(shutil.which, NAMES)), None)


@contextmanager
def dry_runner(root: Path, variables: Mapping[str, str]) -> Iterator["DryRunner"]:
    with tempfile.TemporaryDirectory(prefix="cartsmith-", ignore_cleanup_errors=True) as scratch:
        yield DryRunner(root, Path(scratch).resolve(), variables)


class DryRunner:
    def __init__(self, root: Path, scratch: Path, variables: Mapping[str, str]) -> None:
        self._root, self._mirror = root, Mirror(root, scratch)
        own = ("MAKEFLAGS", "MAKELEVEL", "MFLAGS", "OLDPWD")
        self._variables = {name: value for name, value in variables.items() if name not in own}
        self._variables |= {"LC_ALL": "C", "MAKEFILES": (scratch / "prelude.mk").as_posix()}
        (scratch / "prelude.mk").write_text(_PRELUDE, encoding="ascii")
        # What is known of the build so far: its texts, and the folders that their paths count from.
        self._texts = {
            f"{name}={value}": None for name, value in variables.items() if ".." in value
        }
        self._folders: dict[Path, None] = {}
        # A script gives make real paths, as in `make -C "$PWD/src"` or `make OUT="$PWD/../out"`.
        top = re.escape(Path(*root.parts[:2]).as_posix())
        self._real_path = re.compile(rf"(^|^-[CfI]|[=\s])({top}(?:/.*?)?)(?=\s+[-/]|$)")

    def run(self, folder: Path, arguments: Sequence[str]) -> DryRun:
        """Runs again for as long as that shows more Makefiles, which name more neighbours."""
        if (make := find_make()) is None:
            raise UnreadableError("there is no `make` here to read it with: install GNU make")
        given = [Path(found[2]) for word in arguments for found in self._real_path.finditer(word)]
        named = [folder / name for flag, name in pairwise(arguments) if flag == "-f"]
        texts = [*arguments, *map(_text_of, filter(os.path.isfile, named))]
        self._copy_for(texts, [folder], [folder, *given])
        command = [make, *_OPTIONS, *(self._real_path.sub(self._in_copy, w) for w in arguments)]
        for _ in range(_MOST_RUNS):
            output, complaints = self._run_once(command, self._mirror.copy_of(folder))
            makefiles = list(dict.fromkeys(_makefiles(output, self._root)))
            missing = _NO_RULE.findall(complaints)
            entered = list(map(Path, _FOLDER.findall(output)))
            folders = [*entered, *(file.parent for file in makefiles)]
            absent = [*missing, *_NOT_FOUND.findall(complaints)]
            paths = [*entered, *filter(Path.is_absolute, map(Path, absent))]
            if not self._copy_for([*map(_text_of, makefiles), *absent], folders, paths):
                break
        errors = re.findall(r"\*\*\* (.*)", complaints)
        # Without rgbasm, a Makefile that asks it for the included files shows no converters.
        absent = [n for n in _NO_PROGRAM.findall(complaints) if errors or n == "rgbasm"]
        errors[:0] = (f"it needs {name}, which is not installed" for name in absent)
        lines, missing = list(_lines(output, self._root)), missing + _FAILED.findall(complaints)
        return DryRun(lines, errors, missing, makefiles, self._mirror.is_cut_short)

    def _run_once(self, command: list[str], folder: Path) -> tuple[str, str]:
        try:
            result = subprocess.run(
                command,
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
        return self._as_if_in_place(result.stdout), self._as_if_in_place(result.stderr)

    def _in_copy(self, found: re.Match[str]) -> str:
        return (
            found[1]
            + self._mirror.copy_of(Path(found[2])).as_posix()
            + "/" * found[2].endswith("/")
        )

    def _as_if_in_place(self, printed: bytes) -> str:
        text = printed.decode(errors="surrogateescape").replace("\r\n", "\n")
        return self._mirror.as_if_in_place(text)

    def _copy_for(self, texts: list[str], folders: list[Path], paths: list[Path]) -> bool:
        """Returns whether that added anything to the copy."""
        known = len(self._texts), len(self._folders)
        self._texts |= dict.fromkeys(texts)
        self._folders |= dict.fromkeys(folders)
        try:
            if known != (len(self._texts), len(self._folders)):
                paths = [*paths, *neighbours("\n".join(self._texts), self._folders, self._root)]
            return self._mirror.add(paths)
        except OSError as error:
            raise UnreadableError(f"the project cannot be copied for a dry run: {error}") from error


def _text_of(file: Path) -> str:
    return decode(file.read_bytes()) if os.access(file, os.R_OK) else ""


def _lines(output: str, folder: Path) -> Iterator[Line]:
    """Between a target's start and its end come its commands, and any make that they start."""
    open_targets: list[tuple[Path, str, tuple[str, ...]]] = []
    needs: dict[str, list[str]] = {}
    above: list[tuple[int, str]] = []
    was_run = False
    for before, text in pairwise(["", *re.split(r"(?<!\\)\n", output)]):
        if text.startswith(_MARK):
            folder = Path(text.removeprefix(_MARK)) if before == _MARK else folder
        elif text.startswith(("Updating makefiles", "Updating goal targets")):
            was_run = "makefiles" in text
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
            yield Line(text, *open_targets[-1], was_run)


def _makefiles(output: str, folder: Path) -> Iterator[Path]:
    for new_folder, name in re.findall(
        rf"{_FOLDER.pattern}|^Reading makefile [`'](.*?)'", output, re.M
    ):
        folder = Path(new_folder or folder)
        if name and not name.endswith(".d") and os.path.isfile(folder / name):
            yield Path(os.path.normpath(folder / name))
