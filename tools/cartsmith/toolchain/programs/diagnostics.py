"""Turns what compilers and assemblers print into problems with a file and a line."""

import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from cartsmith.base.errors import CartsmithError, Problem, Severity
from cartsmith.toolchain.programs.process import Finished

MAX_PROBLEMS = 30

_LOCATED = re.compile(r"(?P<file>\S.*?):(?P<line>\d+):(?:\d+:)? *(?P<cause>\S.*)")
# Lines that only lead up to a message, or follow one.
_CHATTER = re.compile(
    r"In file included from |\s+from .*[:,]$|removing |compilation terminated"
    r"|.*: (In function|At top level)|\d+ (warning|error)s? .*generated"
    # SDCC 4.2 says this of the line that gives a BANKED function's bank. The code is right.
    r"|.*: info 218: z80instructionSize|'b_\w+\s*= \d+'$"
)
_SEVERITY = re.compile(r"(warning|note)\b", re.IGNORECASE)


def parse_messages(output: str, folder: Path) -> list[Problem]:
    """Each message once, in order. Relative file names count from `folder`."""
    problems: list[Problem] = []
    for line in output.splitlines():
        if not line.strip() or _CHATTER.match(line):
            continue
        if found := _LOCATED.fullmatch(line):
            problems.append(_said(found["cause"], folder / found["file"], int(found["line"])))
        elif problems and line[0].isspace():
            problems[-1] = replace(problems[-1], cause=f"{problems[-1].cause}\n{line}")
        else:
            problems.append(_said(line))
    return list(dict.fromkeys(problems))


def _said(words: str, file: Path | None = None, line: int | None = None) -> Problem:
    named = _SEVERITY.match(words)
    severity = Severity(named[1].lower()) if named else Severity.ERROR
    return Problem(words, file, line, severity=severity, from_tool=True)


def _is_error(problem: Problem) -> bool:
    return problem.severity is Severity.ERROR


def warnings_of(
    step: Finished,
    folder: Path,
    source: Path | None,
    explain: Callable[[Problem], Problem] = lambda problem: problem,
) -> list[Problem]:
    """The messages of a step that succeeded. Those of one that failed are raised."""
    problems = [
        explain(problem if problem.file else replace(problem, file=source))
        for problem in parse_messages(step.output, folder)
    ]
    if step.status == 0:
        # Whatever else it printed, such as the second line of a warning, was no error.
        return [
            replace(each, severity=Severity.NOTE) if _is_error(each) else each for each in problems
        ]
    if not any(map(_is_error, problems)):
        problems.append(Problem(f"{step.program} stopped with status {step.status}", source))
    if len(problems) > MAX_PROBLEMS:
        # Warnings give way first, so that they never hide the error.
        kept = sorted(problems, key=_is_error, reverse=True)
        rest = Problem(f"and {len(problems) - MAX_PROBLEMS} more messages", source)
        problems = [*(each for each in problems if each in kept[:MAX_PROBLEMS]), rest]
    raise CartsmithError(problems)
