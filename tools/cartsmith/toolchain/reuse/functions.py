"""Finds the functions among a file's tokens, and all that the code of each depends on.

SDCC compiles in one pass, and each function by itself. Its code depends on its own tokens, on the
declarations and inline functions before it, and on one fact from the earlier bodies: whether they
took the address of a variable, with `&` or by copying a struct.
"""

import hashlib
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

from cartsmith.toolchain.reuse.tokens import NotSafe, as_text

_NAME = re.compile(rb"[A-Za-z_$]")
_OPENING, _CLOSING = {b"(", b"[", b"{"}, {b")", b"]", b"}"}
_UNUSUAL_BRACKETS = {b"<:", b":>", b"<%", b"%>", b"[["}
_TAGGED = {b"struct", b"union", b"enum"}
# One of these follows the name of a struct that is copied whole.
_AFTER_A_COPY = {b"=", b";", b",", b")", b":", b"}"}
# It never returns, so it needs no value.
_EMPTY_BODY = b"{ for ( ; ; ) ; }".split()


@dataclass(frozen=True)
class Part:
    """A declaration or a pragma, or else a function, which has a `name` and a `body`."""

    head: list[bytes]
    name: bytes = b""
    body: tuple[bytes, ...] = ()
    # Whether the functions after it can depend on all of its body.
    is_shared: bool = True

    @cached_property
    def words(self) -> set[bytes]:
        return {*self.head, *self.body}

    @cached_property
    def exposed(self) -> set[tuple[bytes, bool]]:
        """Each name whose address the body may take, and whether an `&` stands before it."""
        found, follows_ampersand = set(), False
        for token, following in zip(self.body, self.body[1:], strict=False):
            if follows_ampersand or following in _AFTER_A_COPY:
                found.add((token, follows_ampersand))
            follows_ampersand = token == b"&" or (follows_ampersand and token == b"(")
        return {each for each in found if _NAME.match(each[0])}


class Unit:
    """A preprocessed file. Raises NotSafe if it cannot tell the functions apart."""

    def __init__(self, tokens: list[bytes]) -> None:
        self.words = set(tokens)
        if self.words & _UNUSUAL_BRACKETS:
            raise NotSafe("digraphs or attributes")
        self.parts = list(_parts(tokens))
        self._shared_words = {word for part in self.parts if part.is_shared for word in part.body}

    @cached_property
    def spans(self) -> dict[bytes, range]:
        """The positions of each function's tokens. Inline ones are left out."""
        ends = accumulate(len(part.head) + len(part.body) for part in self.parts)
        return {
            part.name: range(end - len(part.head) - len(part.body), end)
            for part, end in zip(self.parts, ends, strict=True)
            if part.name and b"inline" not in part.head
        }

    @cached_property
    def fingerprints(self) -> dict[bytes, object]:
        """By name. A function with the same one in two units has the same code in both."""
        # The parser reads one token ahead, so even a later pragma may count.
        pragmas = [part.head for part in self.parts if part.head[0].startswith(b"#")]
        context = hashlib.sha256(repr(pragmas).encode())
        declared: set[bytes] = set()
        heads: dict[bytes, list[bytes]] = {}
        exposed: dict[bytes, set[bool]] = {}
        shared_words: set[bytes] = set()
        result: dict[bytes, object] = {}
        for part in self.parts:
            if part.name:
                words = part.words | (shared_words & (heads.keys() | exposed.keys()))
                result[part.name] = (
                    (context.digest(), part.head, part.body),
                    {word: heads[word] for word in words & heads.keys()},
                    {word: {*exposed[word]} for word in words & exposed.keys()},
                )
            if part.is_shared:
                context.update(b"\0".join([*part.head, *part.body, b""]))
                declared |= part.words
                shared_words.update(part.body)
            else:
                heads[part.name] = part.head
                for name, with_ampersand in part.exposed:
                    if name in declared:
                        exposed.setdefault(name, set()).add(with_ampersand)
        return result

    def with_only(self, wanted: Collection[bytes]) -> bytes:
        """C in which those functions get the same code as in the whole file, and the rest none."""
        last = max((at for at, part in enumerate(self.parts) if part.name in wanted), default=0)
        declared = {word for part in self.parts if part.is_shared for word in part.head}
        used = self._shared_words.union(*(part.words for part in self.parts if part.name in wanted))
        variables = declared & used
        tokens: list[bytes] = []
        for at, part in enumerate(self.parts):
            if part.is_shared or part.name in wanted:
                tokens += [*part.head, *part.body]
                continue
            tokens += [*part.head, *_EMPTY_BODY]
            if at < last and any(name in variables for name, _ in part.exposed):
                tokens += _inline_twin(part)
        return as_text(tokens)


def _inline_twin(function: Part) -> list[bytes]:
    """SDCC notes the addresses that an inline function takes, but makes no code for it."""
    head = [token for token in function.head if token not in (b"static", b"extern")]
    head[head.index(function.name)] = b"__twin_" + function.name
    return [b"inline", *head, *function.body]


def _parts(tokens: list[bytes]) -> Iterator[Part]:
    start, depth, body_start, has_value = 0, 0, 0, False
    inline_words: set[bytes] = set()
    for at, token in enumerate(tokens):
        if token in _OPENING:
            if token == b"{" and not (depth or has_value or _TAGGED & {*tokens[start:at][-2:]}):
                body_start = at
            depth += 1
        elif token in _CLOSING:
            depth -= 1
            if body_start and not depth:
                yield _function(tokens[start:body_start], tokens[body_start : at + 1], inline_words)
                start, body_start = at + 1, 0
        elif token[0] == ord("#"):
            if at != start:
                raise NotSafe("a pragma inside a function or a declaration")
            yield Part([token])
            start = at + 1
        elif token == b"=" and not depth:
            has_value = True
        elif token == b";" and not depth:
            yield (declaration := Part(tokens[start : at + 1]))
            if b"inline" in declaration.words:
                inline_words |= declaration.words
            start, has_value = at + 1, False
    if start != len(tokens):
        raise NotSafe("the file ends too soon")


def _function(head: list[bytes], body: list[bytes], inline_words: set[bytes]) -> Part:
    for name, bracket, first in zip(head, head[1:], head[2:], strict=False):
        # Not `int (*f(void))[2]`'s int, nor `__at(0)`.
        if bracket == b"(" and first != b"*" and _NAME.match(name) and name != b"__at":
            is_inline = b"inline" in head or name in inline_words
            return Part(head, name, tuple(body), is_inline or b"extern" in body or b"{" in head)
    raise NotSafe("a function in the old style")
