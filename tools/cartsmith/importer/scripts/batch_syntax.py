"""Parses one statement of a Windows batch file, after its %variables% have been filled in."""

import re
from dataclasses import dataclass
from typing import TypeAlias

from cartsmith.importer.model.commands import UnreadableError

Node: TypeAlias = "Simple | Chain | If | For"

_WORD = r"""(?:"[^"\n]*"|[^\s"=()])+"""
_IF = re.compile(
    rf"if[ \t]+(?:/i[ \t]+)?(not[ \t]+)?(?:(exist|defined|errorlevel)[ \t]+({_WORD})"
    rf"|({_WORD})?[ \t]*(==|(?<=\s)(?:equ|neq|lss|leq|gtr|geq)\b)[ \t]*({_WORD})?)",
    re.IGNORECASE,
)
_FOR = re.compile(
    r"""for\s+(.*?)%(\S)\s+in\s*\(((?:"[^"]*"|[^)])*)\)\s*do\b""", re.IGNORECASE | re.DOTALL
)
_ELSE = re.compile(r"[ \t]*else\b", re.IGNORECASE)
_BLANK = re.compile(r"[ \t@]*(?:(?:rem\b|:).*)?", re.IGNORECASE)
_JOINER = re.compile(r"[ \t]*(&&|\|\||&)")
_TEXT = r"""(?:"[^"\n]*"?|\^.|[<>]&|\|(?!\|)|[^"^&|\n{}])*"""
_SIMPLE = {False: re.compile(_TEXT.format(""), re.S), True: re.compile(_TEXT.format(")"), re.S)}


class UnfinishedError(UnreadableError):
    """The statement goes on in the next line."""


@dataclass(frozen=True)
class Simple:
    text: str


@dataclass(frozen=True)
class Chain:
    """Since every command is taken to succeed, those after `||` are left out."""

    nodes: list[Node]


@dataclass(frozen=True)
class If:
    """`test` is exist, defined, errorlevel or a comparison."""

    is_negated: bool
    test: str
    left: str
    right: str
    then: Node
    otherwise: Node


@dataclass(frozen=True)
class For:
    options: str
    letter: str
    items: str
    body: Node


def parse(text: str) -> Node:
    return _Parser(text).line(in_block=False)


class _Parser:
    def __init__(self, text: str) -> None:
        self._text, self._at = text, 0

    def _take(self, pattern: re.Pattern[str] | str) -> re.Match[str] | None:
        if found := re.compile(pattern).match(self._text, self._at):
            self._at = found.end()
        return found

    def line(self, *, in_block: bool) -> Node:
        nodes = [self._statement(in_block)]
        while joiner := self._take(_JOINER):
            node = self._statement(in_block)
            nodes += [node] if joiner[1] != "||" else []
        return Chain(nodes)

    def _statement(self, in_block: bool) -> Node:
        self._take(_BLANK)
        if self._take(r"\("):
            return self._block()
        if found := self._take(_IF):
            negated, test, name, left, sign, right = found.groups("")
            then = self.line(in_block=in_block)
            otherwise = self.line(in_block=in_block) if self._take(_ELSE) else Chain([])
            return If(bool(negated), (test or sign).lower(), name or left, right, then, otherwise)
        if found := self._take(_FOR):
            return For(found[1], found[2], found[3], self.line(in_block=in_block))
        if self._take(r"(?i)for\s.*\([^)]*\Z"):
            raise UnfinishedError("a bracket is not closed")
        text = self._take(_SIMPLE[in_block])
        return Simple(text[0] if text else "")

    def _block(self) -> Node:
        nodes = []
        while not self._take(r"\s*\)(?:[ \t]*\d?>+&?[ \t]*\S+)*"):
            if self._take(r"\s*\Z"):
                raise UnfinishedError("a bracket is not closed")
            before = self._at
            self._take(r"\s*")
            nodes.append(self.line(in_block=True))
            self._at += self._at == before
        return Chain(nodes)
