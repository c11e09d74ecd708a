"""A source's text without its comments, for checks that look for a word in it."""

import re
from pathlib import Path

from cartsmith.base.text.textfile import decode

_COMMENT_OR_LITERAL = re.compile(
    r"""/\*.*?\*/|//[^\n]*|("(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')""", re.DOTALL
)
# Whichever starts first hides the others. The group is a string, which stays.
ASSEMBLY_COMMENT = re.compile(r""";[^\n]*|/\*.*?\*/|("(?:\\.|[^"\\\n])*")""", re.DOTALL)


def without_comments(file: Path | str, comment: re.Pattern[str] = _COMMENT_OR_LITERAL) -> str:
    """Lines keep their numbers. A file that cannot be read is empty."""
    try:
        text = decode(Path(file).read_bytes())
    except OSError:
        return ""
    return comment.sub(lambda found: found[1] or " " + "\n" * found[0].count("\n"), text)


def line_at(text: str, position: int) -> int:
    return text.count("\n", 0, position) + 1
