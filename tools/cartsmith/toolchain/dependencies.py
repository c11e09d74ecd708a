"""Finds the files that went into an object."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

_RULE_WORD = re.compile(r"(?:\\[ #]|\S)+")
_RULE_ESCAPE = re.compile(r"\\([ #])|\$(\$)")
# After any labels. The assembler takes any character as the quote.
_DIRECTIVE = re.compile(
    rb"^[ \t]*(?:[\w.$]+::?[ \t]*)*\.(include|incbin)[ \t]+\^?(\S)(.+?)\2",
    re.MULTILINE | re.IGNORECASE,
)


def files_of_rule(rule: Path, folder: Path) -> list[Path]:
    """The prerequisites of the Make rule that a C preprocessor wrote while working in `folder`."""
    text = re.sub(r"\\\r?\n", " ", os.fsdecode(rule.read_bytes()))
    words = _RULE_WORD.findall(re.split(r":\s", text, maxsplit=1)[-1])
    return [normal(folder / _RULE_ESCAPE.sub(r"\1\2", word)) for word in words]


def files_of_assembly(text: bytes, search: Sequence[Path]) -> list[Path]:
    """All that `.include` and `.incbin` may read, at any depth.

    A name that is in several of the folders counts in each, and so does one in a false `.if`.
    """
    found: dict[Path, None] = {}
    pending = [(text, search)]
    while pending:
        content, folders = pending.pop()
        for directive, _, name in _DIRECTIVE.findall(content):
            for folder in folders:
                file = normal(folder / os.fsdecode(name))
                if file not in found and file.is_file():
                    found[file] = None
                    if directive.lower() == b"include":
                        pending.append((file.read_bytes(), [file.parent, *search]))
    return list(found)


def normal(path: Path) -> Path:
    """Without `..`, unless a symbolic link makes that another file."""
    short = Path(os.path.normpath(path))
    return short if short == path or short.resolve() == path.resolve() else path.resolve()
