"""Finds where a function may take the address of a variable.

SDCC remembers that for the rest of the file, and then optimises later uses of the variable less.
It happens at `&name`, and for a struct also at `name.member` and where it is copied whole. Tokens
alone cannot tell this for sure: `&` may mean "and", and the name may be a local's. So a function's
effect on a name is described by all that could decide it, and counts as the same only if that is.
"""

import re
from collections import defaultdict
from collections.abc import Container, Sequence

_STATEMENT_ENDS = {b";", b"{", b"}"}
# After one of these, `&` surely means "and". A `)` may end a cast.
_ENDS_A_VALUE = re.compile(rb"\]|(?!(?:return|sizeof|typeof|case|else|do)$)[A-Za-z0-9]\w*")
_BEFORE_A_MEMBER = {b".", b"->"}
_AFTER_A_WHOLE_STRUCT = {b".", b"=", b";", b",", b")", b":", b"}"}


def effects(
    head: Sequence[bytes], body: Sequence[bytes], names: Container[bytes], structs: Container[bytes]
) -> dict[bytes, object]:
    """For each of `names` whose address it may take: the statements that mention the name, and how
    they are nested. `structs` are the names that may be those of structs.
    """
    suspects, follows_ampersand = set(), False
    for lead, token, following in zip(body, body[1:], body[2:], strict=False):
        if (
            token in names
            and lead not in _BEFORE_A_MEMBER
            and (follows_ampersand or (following in _AFTER_A_WHOLE_STRUCT and token in structs))
        ):
            suspects.add(token)
        is_unary = token == b"&" and not _ENDS_A_VALUE.fullmatch(lead)
        follows_ampersand = is_unary or (follows_ampersand and token == b"(")

    mentions: dict[bytes, list[object]] = defaultdict(list)
    # The braces still open, each by its position; a name's scope ends with one of them.
    blocks: list[int] = []
    numbers: dict[bytes, dict[int, int]] = defaultdict(dict)
    start = 0
    for at, token in enumerate(body if suspects else ()):
        if token in _STATEMENT_ENDS:
            statement = body[start : at + 1]
            for name in suspects.intersection(statement):
                known = numbers[name]
                path = [known.setdefault(block, len(known)) for block in blocks]
                mentions[name].append((statement, path))
            start = at + 1
            blocks = [*blocks, at] if token == b"{" else blocks[:-1] if token == b"}" else blocks
    return {name: (head if name in head else (), found) for name, found in mentions.items()}


def surely_taken(head: Sequence[bytes], body: Sequence[bytes]) -> set[bytes]:
    """The structs whose members it uses. For those, what earlier functions did cannot matter."""
    triples = list(zip(body, body[1:], body[2:], strict=False))
    used = {name for lead, name, dot in triples if dot == b"." and lead not in _BEFORE_A_MEMBER}
    # Any other mention may declare a local of that name, which the member would then belong to.
    others = {name for lead, name, dot in triples if dot != b"." and lead != b"&"}
    return used - others - {*head}
