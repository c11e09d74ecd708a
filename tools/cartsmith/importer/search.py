"""Finds the build file, and the goal in it, that makes a Game Boy ROM."""

import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from cartsmith.base.errors import CartsmithError, Problem
from cartsmith.importer import batch, make
from cartsmith.importer.commands import UnreadableError
from cartsmith.importer.products import Link
from cartsmith.importer.trace import Trace
from cartsmith.toolchain.find import find_gbdk

_MAKEFILE = re.compile(r"(gnu)?makefile(\.(gb|gbc|gbdk|linux|unix|win|txt))?", re.IGNORECASE)
_SCRIPT_SUFFIXES = (".sh", *batch.SUFFIXES, ".command")
_LIKELY_NAME = re.compile(r"build|make|compil", re.IGNORECASE)
_GOALS = ("gb", "gbc", "all", "build", "rom", "release")
_GBDK_VARIABLE = re.compile(r"^\s*(\w*GBDK\w*)\s*[:?]?=", re.MULTILINE | re.IGNORECASE)
_COMMAND_IN_PROSE = re.compile(r"^[\s$>`]*(\S*\b(?:lcc|sdasgb)(?:\.exe)? -[^`\n]*?)[\s\\`]*$", re.M)
_OTHER_CONSOLE = re.compile(r"-m(?!(sm83|gbz80)(:gb)?$)\w+(:\w+)?")
_ROM_SUFFIXES = (".gb", ".gbc", ".cgb", ".sgb")
_FOLDERS_DOWN = 2
_MOST_FILES = 20


class Found(NamedTuple):
    """`source` names the build file and its goal, for people. `links` are the Game Boy's."""

    source: str
    trace: Trace
    links: list[Link]


def find_build(root: Path, file: Path | None, arguments: Sequence[str]) -> Found:
    """`arguments` are for make or for the script."""
    variables = _variables()
    failures: dict[Path, str] = {}
    second_best = None
    with make.dry_runner(root, variables) as runner:
        for candidate in [file] if file else list(_build_files(root))[:_MOST_FILES]:
            for words, follow in _attempts(candidate, arguments, variables):
                trace = Trace(root, runner, variables)
                try:
                    follow(trace)
                except (UnreadableError, RecursionError) as error:
                    reason = "it nests too deeply" if isinstance(error, RecursionError) else error
                    trace.notes.warn(candidate.name, f"followed only in part, since {reason}")
                    failures.setdefault(candidate, str(reason))
                name = " ".join([trace.disk.shown(candidate), *words])
                found = Found(name, trace, _game_boys(trace))
                if found.links and _is_whole(found.links[0]):
                    return found
                second_best = second_best or (found if found.links else None)
                failures.setdefault(candidate, _why_not(trace))
    if second_best:
        return second_best
    hint = "name the build file with --from, and any goal after it; or write cart.yaml by hand"
    cause = "no build file here links a Game Boy ROM with GBDK"
    if not failures:
        cause = "there is no Makefile, .bat or shell script here"
    reasons = [Problem(reason, path) for path, reason in failures.items()]
    raise CartsmithError([*reasons, Problem(cause, root, hint=hint)])


def _variables() -> dict[str, str]:
    """Many Makefiles stop without GBDK_HOME, and most expect it to end in a slash."""
    home = "/gbdk"
    with suppress(CartsmithError):
        home = gbdk.home.as_posix() if (gbdk := find_gbdk()) else home
    return {**os.environ, "GBDK_HOME": f"{home}/"}


def _build_files(root: Path) -> Iterator[Path]:
    """The likeliest first."""
    folders = [root]
    for _ in range(_FOLDERS_DOWN + 1):
        entries = [entry for folder in folders for entry in _visible(folder)]
        files = list(filter(Path.is_file, entries))
        yield from sorted((f for f in files if _MAKEFILE.fullmatch(f.name)), key=lambda f: f.suffix)
        scripts = [file for file in files if file.suffix.lower() in _SCRIPT_SUFFIXES]
        yield from sorted(scripts, key=lambda f: (not _LIKELY_NAME.match(f.name), len(f.stem)))
        yield from (file for file in files if file.parent == root and _is_readme(file))
        # A copy of GBDK, and its examples, are not the game.
        folders = [each for each in entries if each.is_dir() and not (each / "bin/lcc").exists()]
        folders = [each for each in folders if not (each / "bin/lcc.exe").exists()]


def _visible(folder: Path) -> list[Path]:
    with suppress(OSError):
        return sorted(path for path in folder.iterdir() if not path.name.startswith("."))
    return []


def _is_readme(file: Path) -> bool:
    return file.stem.lower() == "readme"


def _attempts(
    file: Path, arguments: Sequence[str], variables: Mapping[str, str]
) -> Iterator[tuple[Sequence[str], Callable[[Trace], None]]]:
    """Each with the words that it adds to the command."""
    if _is_readme(file):
        yield (
            (),
            lambda it: it.follow_lines(_COMMAND_IN_PROSE.findall(it.text_of(file)), file.parent),
        )
    elif "makefile" in file.name.lower() or file.suffix == ".mk":
        has_goal = any("=" not in word for word in arguments)
        for goal in [[], *([] if has_goal else ([goal] for goal in _GOALS))]:
            yield [*arguments, *goal], partial(_make, file, [*arguments, *goal], "")
        yield arguments, partial(_make, file, arguments, variables["GBDK_HOME"])
    else:
        yield arguments, lambda trace: trace.follow_script(file, file.parent, arguments)


def _make(file: Path, arguments: Sequence[str], gbdk: str, trace: Trace) -> None:
    """With `gbdk`, that takes the place of the author's own, for a Makefile that checks for it."""
    names = _GBDK_VARIABLE.findall(trace.text_of(file)) if gbdk else []
    overrides = [f"{name}={gbdk}" for name in names if re.search("HOME|DIR|PATH|^GBDK$", name)]
    trace.follow_makefile(file.parent, ["-f", file.name, *overrides, *arguments])


def _game_boys(trace: Trace) -> list[Link]:
    links = []
    for link in trace.links:
        flags = [*link.flags, *(flag for unit in link.units for flag in unit.flags)]
        if any(map(_OTHER_CONSOLE.fullmatch, flags)):
            trace.notes.drop(link.rom.name, "it is for another console")
        else:
            links.append(link)
    return sorted(links, key=lambda link: not _is_whole(link))


def _is_whole(link: Link) -> bool:
    files = [unit.file for unit in link.units]
    is_there = (os.path.isfile(file) for file in files if isinstance(file, Path))
    return link.rom.suffix.lower() in _ROM_SUFFIXES and bool(files) and all(is_there)


def _why_not(trace: Trace) -> str:
    if said := trace.notes.warnings.get("make said so"):
        return f"make says: {next(iter(said))}"
    return "it builds only for other consoles" if trace.links else "it does not link with lcc"
