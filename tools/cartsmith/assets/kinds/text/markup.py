"""What a writer can put in a text besides letters: breaks, placeholders and invisible marks.

The later stages take a text as a string in which each of those is one character.
"""

import re
from collections.abc import Iterator

from cartsmith.assets.ids import id_key
from cartsmith.base.text.yamlfile import shown

LINE_BREAK, PAGE_BREAK = "\n", "\f"
SOFT_HYPHEN, MAY_BREAK, NO_BREAK = "\N{SOFT HYPHEN}", "\N{ZERO WIDTH SPACE}", "\N{WORD JOINER}"
UNSEEN = SOFT_HYPHEN + MAY_BREAK + NO_BREAK
MOST_PLACEHOLDERS = 32
# Halves of surrogate pairs stand for placeholders, since no text has one.
PLACEHOLDERS = "".join(chr(0xD800 + number) for number in range(MOST_PLACEHOLDERS))

_MARK = re.compile(r"\\[np\\]|\{\{|\}\}|\{([^{}\n]*)\}|[{}]")
_NAME = re.compile(r"\w[\w -]{0,39}")
_MEANINGS = {r"\n": LINE_BREAK, r"\p": PAGE_BREAK, "\\\\": "\\", "{{": "{", "}}": "}"}
# These come along with pasted text: tabs, other systems' breaks, and marks of direction and style.
_PASTED = re.compile(r"[\t\v\u2028\u2029\u200e\u200f\ufe0e\ufe0f\ufeff]")
_PLAIN = {"\t": " ", **dict.fromkeys("\v\u2028\u2029", LINE_BREAK)}


class MarkupError(ValueError):
    """Its argument is the cause."""

    hint = "a placeholder is a name in braces, as in {gold}; write {{ or }} for a brace itself"


def placeholders_in(text: str) -> Iterator[str]:
    """Their names, as they are spelled in C."""
    return (_name(mark) for mark in _MARK.finditer(text) if mark[0] not in _MEANINGS)


def marked(text: str, placeholders: dict[str, str]) -> str:
    """`placeholders` has the character for each name."""
    text = _PASTED.sub(lambda found: _PLAIN.get(found[0], ""), text)
    return _MARK.sub(lambda mark: _MEANINGS.get(mark[0]) or placeholders[_name(mark)], text)


def _name(mark: re.Match[str]) -> str:
    if mark[1] is None:
        raise MarkupError(f"a '{mark[0]}' has no partner")
    if not _NAME.fullmatch(mark[1].strip()):
        raise MarkupError(f"{shown(mark[0])} is no placeholder")
    return id_key(mark[1])
