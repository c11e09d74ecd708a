"""Cuts a file's tokens into pragmas, declarations and functions, without really parsing C."""

import hashlib
import re
from collections.abc import Iterator, Set
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

from cartsmith.toolchain.compile.reuse.tokens import NotSafe

_NAME = re.compile(rb"[A-Za-z_$\\\x80-\xff]")
_OPENING, _CLOSING = {b"(", b"[", b"{"}, {b")", b"]", b"}"}
_STRUCTURE = {*_OPENING, *_CLOSING, b";", b"="}
_TAGGED = {b"struct", b"union", b"enum"}
_TYPES = set(b"void char short int long float double signed unsigned _Bool __sfr".split())
# A keyword that is missing here only makes more functions seem to depend on each other.
_OTHER_KEYWORDS = set(
    b"typedef extern static inline const volatile restrict struct union enum sizeof __at __banked "
    b"__nonbanked __naked __critical __interrupt __reentrant __sdcccall __preserves_regs".split()
)


@dataclass(frozen=True, eq=False, repr=False)
class Part:
    """A pragma or a declaration; or else a function, which has a `name` and a `body`.

    `declares` holds every name that it gives a meaning to, and perhaps more.
    """

    head: list[bytes]
    declares: set[bytes]
    name: bytes = b""
    body: tuple[bytes, ...] = ()
    # Whether later functions can depend on all of its body, as on an inline one's.
    is_shared: bool = True
    # Those of `declares` that may be variables of a struct or union type.
    structs: Set[bytes] = frozenset()

    @property
    def is_pragma(self) -> bool:
        return self.head[0].startswith(b"#")

    @cached_property
    def interface(self) -> list[bytes]:
        """The tokens that later functions can depend on."""
        return [*self.head, *self.body] if self.is_shared else self.head

    @cached_property
    def words(self) -> set[bytes]:
        return set(self.interface)

    @cached_property
    def digest(self) -> bytes:
        return hashlib.sha256(b"\0".join(self.interface)).digest()


def parts_of(tokens: list[bytes]) -> Iterator[Part]:
    """Raises NotSafe if it cannot tell them apart."""
    start, depth, body_start, has_value = 0, 0, 0, False
    reader = _Reader()
    for at, token in enumerate(tokens):
        if token not in _STRUCTURE:
            if token[0] == ord("#"):
                if at != start:
                    raise NotSafe("a pragma inside a function or a declaration")
                yield Part([token], set())
                start = at + 1
        elif token in _OPENING:
            if token == b"{" and not (depth or has_value or _TAGGED & {*tokens[start:at][-2:]}):
                body_start = at
            depth += 1
        elif token in _CLOSING:
            depth -= 1
            if body_start and not depth:
                yield reader.function(tokens[start:body_start], tokens[body_start : at + 1])
                start, body_start = at + 1, 0
        elif not depth:
            if token == b";":
                yield reader.declaration(tokens[start : at + 1], has_value)
                start = at + 1
            has_value = token == b"="
    if start != len(tokens):
        raise NotSafe("the file ends too soon")


class _Reader:
    """Remembers which names are types, which may be structs, and which functions are inline."""

    def __init__(self) -> None:
        self._types = set(_TYPES)
        self._struct_words = {b"struct", b"union", b"typeof", b"__typeof", b"typeof_unqual"}
        self._inline: set[bytes] = set()

    def declaration(self, tokens: list[bytes], has_value: bool) -> Part:
        is_plain = not has_value and b"typedef" not in tokens and b"{" not in tokens
        name = self._name_of_prototype(tokens) if is_plain else b""
        declares, structs = {name} if name else self._names_in(tokens), set[bytes]()
        if not name and not self._struct_words.isdisjoint(tokens):
            outer = declares & _outside_braces(tokens)
            (self._struct_words if b"typedef" in tokens else structs).update(outer)
        part = Part(tokens, declares, structs=structs)
        if b"inline" in tokens:
            self._inline |= part.declares
        if tokens[0] == b"typedef" and b"(" not in tokens and _NAME.match(tokens[-2]):
            self._types.add(tokens[-2])
        return part

    def function(self, head: list[bytes], body: list[bytes]) -> Part:
        name = self._name_of_prototype(head) or _first_called(head)
        if b"extern" in body or b"{" in head:
            declares = self._names_in([*head, *body])
            return Part(head, declares, name, tuple(body), structs=declares)
        return Part(head, {name}, name, tuple(body), b"inline" in head or name in self._inline)

    def _name_of_prototype(self, tokens: list[bytes]) -> bytes:
        """Only for `TYPE name(...)` with nothing but keywords after it."""
        if b"(" not in tokens or (at := tokens.index(b"(")) < 2:
            return b""
        lead, name = tokens[at - 2 : at]
        if not (lead == b"*" or lead in self._types) or not self._names_in([name]):
            return b""
        depth = 0
        for token in tokens[at:]:
            depth += (token == b"(") - (token == b")")
            if not (depth or token in _OTHER_KEYWORDS or token in (b")", b";")):
                return b""
        return name

    def _names_in(self, tokens: list[bytes]) -> set[bytes]:
        names = set(filter(_NAME.match, set(tokens) - self._types - _OTHER_KEYWORDS))
        if b"{" in tokens and _TAGGED.intersection(tokens):  # A tag may be spelt like a type.
            triples = zip(tokens, tokens[1:], tokens[2:], strict=False)
            names.update(tag for kind, tag, brace in triples if brace == b"{" and kind in _TAGGED)
        return names


def _outside_braces(tokens: list[bytes]) -> set[bytes]:
    depths = accumulate((token == b"{") - (token == b"}") for token in tokens)
    return {token for token, depth in zip(tokens, depths, strict=True) if not depth}


def _first_called(head: list[bytes]) -> bytes:
    for name, bracket, first in zip(head, head[1:], head[2:], strict=False):
        # Not the int of `int (*f(void))[2]`, nor `__at(0)`.
        if bracket == b"(" and first != b"*" and _NAME.match(name) and name != b"__at":
            return name
    raise NotSafe("a function in the old style")
