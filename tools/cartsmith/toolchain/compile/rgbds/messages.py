"""Gives each of rgbasm's messages, and each of the translator's, a file and a line.

rgbasm names a place by a trail of includes and macro calls. It prints that in one of two ways:

    before 1.0                                  since 1.0
    error: a.asm(8) -> a.asm::wait(2):          error: CAUSE
        CAUSE                                       at a.asm::wait(2)
                                                    <- a.asm(8)
"""

import re
from dataclasses import dataclass, replace
from pathlib import Path

from cartsmith.base.errors import CartsmithError, Problem, Severity
from cartsmith.base.text.textfile import decode
from cartsmith.toolchain.programs.dependencies import normal

# From the innermost place outwards: the name of a file or `FILE::MACRO`, and a line in that file.
Trail = tuple[tuple[str, int], ...]

# It may follow the text of a PRINT, on the same line.
_MESSAGE = re.compile(r"(error|ERROR|warning|FATAL): (.*)((?:\n[ \t].*)*)")
_OLD_HEAD = re.compile(r"(.+\(\d+\)):( \[-W.*\])?")
# rgblink's, before 1.0.
_ONE_LINE = re.compile(r"([^:]+(?:::[^:]+)*\(\d+\)) ?: ((?!\[-W).+)")
_NEW_PLACE = re.compile(r"^ +(?:at|<-) (.+\(\d+\))$", re.MULTILINE)
_PLACE = re.compile(r"(.+)\((\d+)\)")
_SUMMARY = re.compile(r"^(error: )?(Assembly|Linking) (aborted|failed).*", re.MULTILINE)
_NOT_EXPORTED = "defined but not exported:"
_IN_MACRO = re.compile(r"::(?!REPT~)")


class UntranslatableError(Exception):
    """Raised where the line is not at hand. `Sources.error` adds it."""

    def __init__(self, cause: str, hint: str | None = None) -> None:
        super().__init__(cause)
        self.cause, self.hint = cause, hint


@dataclass(frozen=True)
class Sources:
    """The files that rgbasm read, by the names that it gave them. The first is the source.

    `given` is the name that rgbasm knew the source by, which differs if it read a copy.
    """

    root: Path
    names: tuple[str, ...]
    given: str

    def problem(self, trail: Trail, cause: str, hint: str | None = None) -> Problem:
        """Quotes the line, since the cause alone does not say which part of it is meant."""
        if not trail:
            return Problem(cause, normal(self.root / self.names[0]), hint=hint)
        trail = tuple((name.replace(self.given, self.names[0]), line) for name, line in trail)
        name, number = _file_of(trail[0][0]), trail[0][1]
        line = "".join(self._lines(name)[number - 1 : number])
        if code := " ".join(line.partition(";")[0].split()):
            cause += f" in `{code}`"
        return Problem(cause + _caller(trail), normal(self.root / name), number, hint=hint)

    def warning(self, trail: Trail, cause: str, hint: str | None, check: str) -> Problem:
        return replace(self.problem(trail, cause, hint), severity=Severity.WARNING, check=check)

    def error(self, trail: Trail, error: UntranslatableError) -> CartsmithError:
        return CartsmithError([self.problem(trail, error.cause, error.hint)])

    def find_section(self, section: str) -> Trail:
        """Before RGBDS 0.9, an object does not say where a section starts."""
        start = re.compile(rf'[^;]*(?i:SECTION|LOAD|PUSHS)[\w\s]*"{re.escape(section)}"\s*,')
        for name in self.names:
            for number, line in enumerate(self._lines(name), 1):
                if start.match(line):
                    return ((name, number),)
        return ()

    def _lines(self, name: str) -> list[str]:
        try:
            return decode((self.root / name).read_bytes()).split("\n")
        except (OSError, ValueError):
            return []


def in_common_form(output: str) -> str:
    """rgbasm's output, with each message as `file:line: cause`."""
    return _MESSAGE.sub(lambda message: f"\n{_reworded(message)}", _SUMMARY.sub("", output))


def _reworded(message: re.Match[str]) -> str:
    level, head, body = message.groups()
    if on_one_line := _ONE_LINE.fullmatch(head):
        head, body = f"{on_one_line[1]}:", f" {on_one_line[2]}{body}"
    if old := _OLD_HEAD.fullmatch(head):
        places, cause = old[1].split(" -> ")[::-1], body + (old[2] or "")
    else:
        body, _, other = body.partition("and also:")
        body, _, hidden = body.partition(_NOT_EXPORTED)
        places, cause = _NEW_PLACE.findall(body), head + _NEW_PLACE.sub("", body)
        cause += "".join(f" at {place}" for place in _NEW_PLACE.findall(other)[:1])
        for place in _NEW_PLACE.findall(hidden)[:1]:
            cause = f"{head}: the one at {place} is not exported with `::`"
    cause = ("warning: " if level == "warning" else "") + " ".join(cause.split())
    trail = tuple((found[1], int(found[2])) for found in map(_PLACE.fullmatch, places) if found)
    return f"{_file_of(trail[0][0])}:{trail[0][1]}: {cause}{_caller(trail)}" if trail else cause


def _file_of(name: str) -> str:
    return name.partition("::")[0]


def _caller(trail: Trail) -> str:
    if not _IN_MACRO.search(trail[0][0]):
        return ""
    name, line = next((place for place in trail if not _IN_MACRO.search(place[0])), trail[-1])
    return f" (in a macro used at {_file_of(name)}:{line})"
