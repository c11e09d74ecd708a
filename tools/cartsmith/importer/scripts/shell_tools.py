"""Answers the small commands that a shell script asks questions with, from the imagined disk."""

import fnmatch
import operator
import os
import posixpath
import re
import shutil
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from cartsmith.base.text.textfile import decode, read_bytes
from cartsmith.importer.model.commands import UnreadableError
from cartsmith.importer.model.disk import Disk
from cartsmith.importer.model.notes import Notes
from cartsmith.importer.model.products import MadeFile
from cartsmith.importer.scripts.arithmetic import calculate
from cartsmith.project.generate.programs import TOOLCHAIN_PROGRAMS

NOT_INSTALLED = "not installed, so the script was followed as it goes without it"

_OF_A_TOOLCHAIN = re.compile(
    r"(gbdk|rgbds)[^/\\]*[/\\]*(bin\b.*)?$|\b(lcc|rgb(asm|link|fix|gfx))(\.exe)?$", re.IGNORECASE
)
_COMPARISONS: dict[str, Callable[[int, int], bool]] = {
    f"-{name}": getattr(operator, name) for name in ("eq", "ne", "lt", "le", "gt", "ge")
}


def is_there(name: str, disk: Disk, folder: Path) -> bool:
    """GBDK and RGBDS count as installed wherever the author had them."""
    return bool(name and (_OF_A_TOOLCHAIN.search(name) or disk.glob(name, folder)))


def is_installed(program: str, notes: Notes) -> bool:
    """cartsmith brings the build's own tools."""
    if Path(program).stem in (*TOOLCHAIN_PROGRAMS, "make", "python", "python3") or shutil.which(
        program
    ):
        return True
    notes.drop(program, NOT_INSTALLED)
    return False


def passes_test(words: list[str], disk: Disk, folder: Path) -> bool:
    """As `test` and `[` judge."""
    if words[1:2] == ["=~"] and not {"&&", "||"} & {*words}:
        with suppress(re.error):
            return bool(re.search("".join(words[2:]), words[0]))
    for joiner, joined in (("||", any), ("-o", any), ("&&", all), ("-a", all)):
        if joiner in words[1:-1]:
            at = words.index(joiner, 1)
            return joined(passes_test(part, disk, folder) for part in (words[:at], words[at + 1 :]))
    match words:
        case ["!", *rest] if rest:
            return not passes_test(rest, disk, folder)
        case ["-z" | "-n" as flag, *text]:
            return any(text) == (flag == "-n")
        case [_, name]:
            return is_there(name, disk, folder)
        case [left, "=" | "==" | "!=" as sign, right]:
            return fnmatch.fnmatchcase(left, right) == (sign != "!=")
        case [left, sign, right] if sign in _COMPARISONS:
            numbers = (int(each) if each.isdecimal() else 0 for each in (left, right))
            return _COMPARISONS[sign](*numbers)
        case [_, "-nt" | "-ot", _]:
            return True  # So that all is built.
        case [] | [_]:
            return any(words)
    raise UnreadableError(f"the test `{' '.join(words)}` is more than the import follows")


def answer(words: list[str], given: str, disk: Disk, folder: Path, notes: Notes) -> str | None:
    """What the command prints when it reads `given`, or None if it is not one of these."""
    names = [word for word in words[1:] if not word.startswith("-")]
    match [word for at, word in enumerate(words) if (at, word) != (1, "--")]:
        case ["echo", *rest]:
            return " ".join(rest[1:] if rest[:1] in (["-e"], ["-n"]) else rest) + "\n"
        case ["cat", *_]:
            return "".join(text_now(disk.path(name, folder), disk, notes) for name in names)
        case ["pwd", *_]:
            return folder.as_posix()
        case ["realpath" | "readlink" | "cygpath", *_] if names:
            return disk.path(names[-1], folder).as_posix()
        case ["dirname", name]:
            return posixpath.dirname(name.rstrip("/")) or "."
        case ["basename", name, *suffix]:
            return posixpath.basename(name.rstrip("/")).removesuffix("".join(suffix))
        case ["which" | "type", name] | ["command", "-v", name]:
            return name * is_installed(name, notes)
        case ["expr", *rest]:
            return calculate(" ".join(rest), lambda name: name)[1]
        case ["seq", first, last] if re.fullmatch(r"\d{1,4} \d{1,4}", f"{first} {last}"):
            return "\n".join(map(str, range(int(first), int(last) + 1)))
        case ["grep", pattern] | ["grep", "-v", pattern] if re.fullmatch(r"[\w./^$\\-]+", pattern):
            with suppress(re.error):
                lines, is_wanted = given.splitlines(), words[1] != "-v"
                return "\n".join(x for x in lines if bool(re.search(pattern, x)) == is_wanted)
        case ["uname", *_]:
            return "Linux"
        case ["ls", *_]:
            return "\n".join(name for each in names or ["."] for name in _ls(each, disk, folder))
        case ["find", *rest]:
            return _find(rest, disk, folder)
        case ["sort"]:
            return "\n".join(sorted(given.splitlines()))
        case ["xargs"] | ["tr", "\\n", " "]:
            return " ".join(given.split())
    return None


def text_now(file: Path, disk: Disk, notes: Notes) -> str:
    """What a file of options holds. Builds let such a file be absent."""
    if isinstance(made := disk.made.get(file), MadeFile) and made.maker.text is not None:
        made.maker.is_used = True
        return made.maker.text
    if file in disk.made or not os.path.isdir(file.parent):
        notes.warn(disk.shown(file), "the build may write it, so it was taken to be empty")
    if file in disk.made or not os.path.isfile(file):
        return ""
    notes.drop(disk.shown(file), "read once, now, so a later edit has no effect")
    return decode(read_bytes(file))


def _ls(name: str, disk: Disk, folder: Path) -> list[str]:
    path = disk.path(name, folder)
    return disk.glob("*", path) if disk.is_folder(path) else disk.glob(name, folder)


def _find(words: list[str], disk: Disk, folder: Path) -> str | None:
    words = [word for word in words if word not in ("(", ")", "-print", "-print0", "-a")]
    first = next((at for at, word in enumerate(words) if word[:1] in "-!"), len(words))
    # Any one list of tests may hold, each with all of its (test, value, outcome).
    choices: list[list[tuple[str, str, bool]]] = [[]]
    rest, outcome, depth = iter(words[first:]), True, 20
    for word in rest:
        if word in ("!", "-not"):
            outcome = False
        elif word in ("-o", "-or"):
            choices.append([])
        elif word == "-maxdepth" and (levels := next(rest, "")).isdecimal():
            depth = int(levels)
        elif word in ("-name", "-iname", "-path", "-type"):
            choices[-1].append((word, next(rest, ""), outcome))
            outcome = True
        else:
            return None

    def holds(test: str, value: str, name: str, path: Path) -> bool:
        if test == "-type":
            return disk.is_folder(path) == (value == "d")
        return fnmatch.fnmatchcase((name if test == "-path" else path.name).lower(), value.lower())

    found = []
    for start in words[:first] or ["."]:
        top = disk.path(start, folder)
        for path in (top, *disk.walk(top, depth)) if disk.exists(top) else ():
            name = posixpath.join(start, *path.relative_to(top).parts)
            if any(all(holds(*t[:2], name, path) == t[2] for t in tests) for tests in choices):
                found.append(name)
    return "\n".join(found)
