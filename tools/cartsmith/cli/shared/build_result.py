"""How `cartsmith watch` tells the program that started it that a build has ended.

It writes a record among its other output: a marker, then JSON up to the end of the line.
"""

import json
from collections.abc import Sequence
from typing import NamedTuple

from cartsmith.base.errors import Problem

# It starts with ASCII's record separator, so that no task's own output looks like it.
_MARKER = "\x1ecartsmith:"


class BuildResult(NamedTuple):
    """`problems` are those that stopped the build."""

    status: int
    problems: Sequence[Problem] = ()


def as_record(result: BuildResult) -> str:
    fields = {"status": result.status, "problems": [vars(each) for each in result.problems]}
    return _MARKER + json.dumps(fields, default=str)


def split_record(line: str) -> tuple[str, BuildResult | None]:
    """The line's ordinary output, and the record after it, if there is one."""
    text, _, record = line.partition(_MARKER)
    if not record:
        return text, None
    fields = json.loads(record)
    return text, BuildResult(fields["status"], [*map(Problem.from_json, fields["problems"])])
