"""Traces an assembler's message back to the line that the user wrote.

The assembler reads a temporary file, and for an error in an included file it gives the right line
number with the name of one of its own outputs.
"""

import re
from dataclasses import dataclass, replace
from pathlib import Path

from cartsmith.base.errors import Problem
from cartsmith.base.text.textfile import decode
from cartsmith.toolchain.fallback import gbdk_only
from cartsmith.toolchain.objects.object_file import read_output
from cartsmith.toolchain.programs.installation import Toolchain

_C_LINE_COMMENT = re.compile(r";(\S.*?):(\d+): ")
_FLAGGED_IN_LISTING = re.compile(r"^[a-z]+ .*", re.MULTILINE)


@dataclass(frozen=True)
class Origin:
    toolchain: Toolchain
    assembly: Path
    source: Path
    root: Path
    is_c: bool
    included: list[Path]

    def locate(self, problem: Problem) -> Problem:
        if problem.line is None or Path(problem.file or "").parent != self.assembly.parent:
            return problem
        if problem.file != self.assembly:
            return self._in_included_file(problem, problem.line)
        lines = read_output(self.assembly).split("\n")[: problem.line]
        problem = gbdk_only.explain_assembler_message(
            self.toolchain, _quoting(problem, lines[-1]), lines[-1]
        )
        if not self.is_c:
            return replace(problem, file=self.source)
        for line in reversed(lines):
            if found := _C_LINE_COMMENT.match(line):
                return replace(problem, file=self.root / found[1], line=int(found[2]))
        return replace(problem, file=self.source, line=None)

    def _in_included_file(self, problem: Problem, number: int) -> Problem:
        listing = self.assembly.with_suffix(".lst")
        flagged = _FLAGGED_IN_LISTING.findall(read_output(listing)) if listing.exists() else []
        for file in self.included:
            line = "".join(decode(file.read_bytes()).split("\n")[number - 1 : number])
            if line.strip() and any(each.endswith(f"{number} {line}") for each in flagged):
                return replace(_quoting(problem, line), file=file)
        cause = f"on line {number} of an included file: {problem.cause}"
        return replace(problem, cause=cause, file=self.source, line=None)


def _quoting(problem: Problem, line: str) -> Problem:
    code = " ".join(line.partition(";")[0].split())
    return replace(problem, cause=f"{problem.cause} in `{code}`") if code else problem
