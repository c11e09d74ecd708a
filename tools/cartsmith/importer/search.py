"""Finds the build file, and the goal in it, that makes a Game Boy ROM."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from cartsmith.base.errors import CartsmithError, Problem
from cartsmith.base.text.textfile import decode
from cartsmith.importer.choice import Found, choose, is_whole
from cartsmith.importer.follow.trace import LEFT_OUT, MAKE_SAID, Trace
from cartsmith.importer.model.commands import UnreadableError
from cartsmith.importer.model.products import Link
from cartsmith.importer.plain_build import first_sources, plain_build
from cartsmith.importer.scripts import batch, make
from cartsmith.importer.scripts.shell_tools import NOT_INSTALLED
from cartsmith.toolchain.compile.rgbds.program import find_rgbasm
from cartsmith.toolchain.install.find import find_gbdk

_MAKEFILE = re.compile(r"(gnu)?makefile(\.(gb|gbc|gbdk|linux|unix|win|txt))?", re.IGNORECASE)
_SCRIPT_SUFFIXES = (".sh", *batch.SUFFIXES, ".command")
_LIKELY_NAME = re.compile(r"build|make|compil", re.IGNORECASE)
_GOALS = ("gb", "gbc", "all", "build", "rom", "release")
_GBDK_VARIABLE = re.compile(r"^\s*(GBDK|\w*GBDK\w*(?:HOME|DIR|PATH|ROOT))\s*[:?]?=", re.MULTILINE)
_RGBDS_VARIABLE = re.compile(
    r"^[ \t]*(\w+)[ \t]*[:?]?=[ \t]*[^\s@]*(rgb(?:asm|link|fix|gfx))(?:\.exe)?\s*$", re.MULTILINE
)
_CONVERTING = re.compile(r"asset|png|graphics|gfx|sprite|images|res(?:ources)?\b|convert|gen", re.I)
_CONVERTING_GOAL = re.compile(rf"^((?!clean)[\w-]*(?:{_CONVERTING.pattern})[\w-]*) *:(?!=)", re.M)
_COMMAND_IN_PROSE = re.compile(
    r"^[\s$>`]*(\S*\b(?:lcc|sdasgb|rgb(?:asm|link|fix|gfx))(?:\.exe)? -[^`\n]*?)[\s\\`]*$", re.M
)
_TAKES_AN_ARGUMENT = re.compile(r"\$\{?1|%(~\w*)?1")
_OTHER_CONSOLE = re.compile(r"-m(?!(sm83|gbz80)(:gb)?$)\w+(:\w+)?")
_NOT_READ = {
    **{"*.do": "redo", "CMakeLists.txt": "CMake", "meson.build": "Meson", "*.ninja": "Ninja"},
    **{"*.ps1": "PowerShell", "[jJ]ustfile": "just", "SConstruct": "SCons"},
}
_FOLDERS_DOWN = 2
_MOST_FILES = 20


class _Attempt(NamedTuple):
    """`gbdk` takes the place of the author's own, for a Makefile that checks that it is there."""

    file: Path
    words: Sequence[str]
    gbdk: str = ""

    def follow(self, trace: Trace) -> None:
        file, folder = self.file, self.file.parent
        if _is_readme(file):
            trace.follow_lines(_COMMAND_IN_PROSE.findall(trace.text_of(file)), folder)
        elif _is_makefile(file):
            text = trace.text_of(file)
            overrides = [f"{n}={self.gbdk}" for n in _GBDK_VARIABLE.findall(text) if self.gbdk]
            # Even a dry run may ask rgbasm what a source includes, so it must find one.
            for name, program in _RGBDS_VARIABLE.findall(text):
                overrides += [] if re.search(rf"\b{name}\s*\+=", text) else [f"{name}={program}"]
            trace.follow_makefile(folder, ["-f", file.name, *overrides, *self.words])
        else:
            # A script above the project is one that several projects share.
            inside = folder if folder.is_relative_to(trace.disk.root) else trace.disk.root
            trace.follow_script(file, inside, self.words)


def find_build(root: Path, file: Path | None, arguments: Sequence[str]) -> Found:
    """`arguments` are for make or for the script."""
    variables = _variables()
    failures: dict[Path, str] = {}
    builds: dict[Path, Found] = {}
    working: Path | None = None
    with make.dry_runner(root, variables) as runner:

        def follow(*attempts: _Attempt) -> Found:
            trace = Trace(root, runner, variables)
            for attempt in attempts:
                try:
                    attempt.follow(trace)
                except (UnreadableError, RecursionError) as error:
                    reason = "it nests too deeply" if isinstance(error, RecursionError) else error
                    trace.notes.warn(attempt.file.name, f"followed only in part, since {reason}")
                    failures.setdefault(attempt.file, str(reason))
            names = (" ".join([trace.disk.shown(each.file), *each.words]) for each in attempts)
            return Found(", then ".join(names), trace, _game_boys(trace))

        own = [file] if file else list(_build_files(root))[:_MOST_FILES]
        for candidate in chain(own, () if file else _shared_scripts(root)):
            if builds and candidate not in own:
                break
            # A dry run takes time, and a Makefile further down is a tool's or a library's.
            if working and _is_makefile(candidate) and candidate.parent != working.parent:
                continue
            for attempt in _attempts(root, candidate, arguments, variables["GBDK_HOME"]):
                found = follow(attempt)
                if found.links and found.lacks:
                    prepared = (follow(first, attempt) for first in _preparations(attempt))
                    tries = [found, *(each for each in prepared if each.links)]
                    found = min(tries, key=lambda each: len(each.lacks))
                if found.links and found.has_no_source:
                    failures.setdefault(candidate, _why_no_source(candidate, found))
                    continue
                if found.links and is_whole(found.links[0]):
                    builds[candidate], working = found, working or candidate
                    break
                if found.links:
                    builds.setdefault(candidate, found)
                failures.setdefault(candidate, _why_not(found.trace))
        unread = {} if builds or file else _unread_builds(root)
        if not (builds or unread) and all(map(_is_readme, own)) and (lines := plain_build(root)):
            trace = Trace(root, runner, variables)
            trace.follow_lines(lines, root)
            return Found("the sources alone, as there is no build file", trace, trace.links)
    if builds:
        return choose(list(builds.values()))
    hint = "name the build file with --from, and any goal after it; or write cart.yaml by hand"
    cause = "no build file here links a Game Boy ROM with GBDK or RGBDS"
    if not failures:
        cause = "there is no Makefile, .bat or shell script here"
    if unread:
        hint = "put its commands in a shell script and import that; or write cart.yaml by hand"
    reasons = [Problem(reason, path) for path, reason in (failures | unread).items()]
    raise CartsmithError([*reasons, Problem(cause, root, hint=hint)])


def _unread_builds(root: Path) -> dict[Path, str]:
    """One file of each kind, with what there is to say of it."""
    return {
        file: f"`import` does not read the builds of {tool}"
        for pattern, tool in _NOT_READ.items()
        for file in sorted(root.glob(pattern))[:1]
    }


def _variables() -> dict[str, str]:
    """Many Makefiles stop without GBDK_HOME, and most expect it to end in a slash."""
    home = "/gbdk"
    with suppress(CartsmithError):
        home = gbdk.home.as_posix() if (gbdk := find_gbdk()) else home
    folders = [*([str(rgbasm.parent)] if (rgbasm := find_rgbasm()) else []), *os.get_exec_path()]
    return {**os.environ, "GBDK_HOME": f"{home}/", "PATH": os.pathsep.join(folders)}


def _build_files(root: Path) -> Iterator[Path]:
    """The likeliest first."""
    folders = [root]
    for _ in range(_FOLDERS_DOWN + 1):
        entries = [entry for folder in folders for entry in _visible(folder)]
        files = list(filter(Path.is_file, entries))
        yield from sorted((f for f in files if _MAKEFILE.fullmatch(f.name)), key=lambda f: f.suffix)
        scripts = [file for file in files if file.suffix.lower() in _SCRIPT_SUFFIXES]
        yield from sorted(scripts, key=_rank)
        yield from (file for file in files if file.parent == root and _is_readme(file))
        # A copy of GBDK, and its examples, are not the game.
        folders = [each for each in entries if each.is_dir() and not (each / "bin/lcc").exists()]
        folders = [each for each in folders if not (each / "bin/lcc.exe").exists()]


def _rank(script: Path) -> tuple[bool, int, str, int]:
    suffix = _SCRIPT_SUFFIXES.index(script.suffix.lower())
    return not _LIKELY_NAME.match(script.name), len(script.stem), script.stem, suffix


def _visible(folder: Path) -> list[Path]:
    with suppress(OSError):
        return sorted(path for path in folder.iterdir() if not path.name.startswith("."))
    return []


def _is_readme(file: Path) -> bool:
    return file.stem.lower() == "readme"


def _shared_scripts(root: Path) -> Iterator[Path]:
    """Those above a folder of assembly, which take the name of a source."""
    scripts = (f for f in _visible(root.parent) if f.suffix.lower() in _SCRIPT_SUFFIXES)
    for script in sorted(scripts, key=lambda each: _SCRIPT_SUFFIXES.index(each.suffix.lower())):
        if _LIKELY_NAME.match(script.name) and _takes_an_argument(script) and first_sources(root):
            yield script


def _takes_an_argument(file: Path) -> bool:
    is_script = file.suffix.lower() in _SCRIPT_SUFFIXES and file.is_file()
    return is_script and bool(_TAKES_AN_ARGUMENT.search(decode(file.read_bytes())))


def _attempts(root: Path, file: Path, arguments: Sequence[str], gbdk: str) -> Iterator[_Attempt]:
    yield _Attempt(file, arguments)
    if not arguments and _takes_an_argument(file):
        folder = file.parent if file.is_relative_to(root) else root
        for source in (each for each in first_sources(folder) if each.parent == folder):
            yield from (_Attempt(file, [name]) for name in (source.name, source.stem))
    if _is_makefile(file):
        has_goal = any("=" not in word for word in arguments)
        yield from (_Attempt(file, [*arguments, goal]) for goal in (() if has_goal else _GOALS))
        yield _Attempt(file, arguments, gbdk)


def _preparations(attempt: _Attempt) -> Iterator[_Attempt]:
    """Many projects convert their art with a goal, or a script, that is run by hand first."""
    if _is_makefile(attempt.file):
        goals = _CONVERTING_GOAL.findall(decode(attempt.file.read_bytes()))
        yield from (_Attempt(attempt.file, [goal], attempt.gbdk) for goal in dict.fromkeys(goals))
    for file in _visible(attempt.file.parent):
        is_script = file.suffix.lower() in _SCRIPT_SUFFIXES and file.is_file()
        if is_script and file != attempt.file and _CONVERTING.search(file.stem):
            yield _Attempt(file, ())


def _is_makefile(file: Path) -> bool:
    return "makefile" in file.name.lower() or file.suffix == ".mk"


def _game_boys(trace: Trace) -> list[Link]:
    links = []
    for link in trace.links:
        flags = [*link.flags, *(flag for unit in link.units for flag in unit.flags)]
        if any(map(_OTHER_CONSOLE.fullmatch, flags)):
            trace.notes.drop(link.rom.name, "for another console")
        elif link.units or link.library:
            links.append(link)
    return sorted(links, key=lambda link: not is_whole(link))


def _why_no_source(file: Path, found: Found) -> str:
    if _takes_an_argument(file):
        return f"it needs the name of a source, as in `--from {file.name} NAME`"
    return f"it assembles {found.lacks[0]}, which is not here"


def _why_not(trace: Trace) -> str:
    if said := trace.notes.warnings.get(MAKE_SAID):
        return f"make says: {next(iter(said))}"
    if trace.links:
        is_empty = not all(link.units for link in trace.links)
        return "it links no source" if is_empty else "it builds only for other consoles"
    if absent := trace.notes.needless.get(NOT_INSTALLED):
        return f"it links nothing while {', '.join(absent)} is not installed"
    left_out = (reason for reason in trace.notes.warnings if reason.startswith(LEFT_OUT))
    return next(
        (f"a line is {reason}" for reason in left_out), "it does not link with lcc or rgblink"
    )
