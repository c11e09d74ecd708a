"""Parses as much of the POSIX shell, and of bash, as build scripts use. Words stay as typed."""

import re
import shlex
from dataclasses import dataclass
from typing import TypeAlias

from cartsmith.importer.model.commands import Operator, UnreadableError

Node: TypeAlias = "Simple | Chain | Group | Redirected | If | For | While | Case | Function"

_SKIPPED = re.compile(r"(?:[ \t]|\\\n)*(?:#.*)?")
_OPERATOR = re.compile(r"&&|\|\||;;|\d?[<>]&[\d-]?|&>>?|\d?>>?|<<-?|[<|;&()\n]")
_REDIRECTION = re.compile(r"\d?[<>].*|&>>?")
_PLAIN = re.compile(r"""[^\s;&|<>()'"`\\$]+|\\.|'[^']*'|`(?:\\.|[^`\\])*`""", re.DOTALL)
_IN_QUOTES = re.compile(r"""[^"`\\$]+|\\.|`(?:\\.|[^`\\])*`""", re.DOTALL)
_ARRAY_START = re.compile(r"\w+\+?=")
_ENDS_A_LIST = {"then", "elif", "else", "fi", "do", "done", "esac", "}", ")", ";;", ""}


@dataclass(frozen=True)
class Simple:
    words: list[str]


@dataclass(frozen=True)
class Chain:
    """Each node with the operator before it: `;`, `&&`, `||`, `|`, or `!` for a lone one."""

    links: list[tuple[str, Node]]


@dataclass(frozen=True)
class Group:
    """In parentheses, so that its `cd` and its variables end with it."""

    body: Node


@dataclass(frozen=True)
class Redirected:
    """A compound command, with the operators and the files that follow it."""

    body: Node
    words: list[str]


@dataclass(frozen=True)
class If:
    condition: Node
    then: Node
    otherwise: Node


@dataclass(frozen=True)
class For:
    name: str
    words: list[str]
    body: Node


@dataclass(frozen=True)
class While:
    condition: Node
    body: Node


@dataclass(frozen=True)
class Case:
    word: str
    branches: list[tuple[list[str], Node]]


@dataclass(frozen=True)
class Function:
    name: str
    body: Node


def parse(text: str) -> Node:
    parser = _Parser(text)
    node = parser.sequence()
    parser.expect("")
    return node


def end_of(text: str, at: int) -> int:
    """The end of the quoted string or the `$` form that starts at `at`."""
    if text[at] == '"':
        at += 1
        while text[at : at + 1] != '"':
            at = _end_of_part(text, at, _IN_QUOTES)
        return at + 1
    closing = {"(": ")", "{": "}"}.get(text[at + 1 : at + 2])
    if closing is None:
        return at + 1
    opening, depth, at = text[at + 1], 1, at + 2
    while depth:
        character = text[at : at + 1]
        depth += (character == opening) - (character == closing)
        at = _end_of_part(text, at, _PLAIN) if character in "\"'`\\" else at + 1
    return at


def _end_of_part(text: str, at: int, plain: re.Pattern[str]) -> int:
    if found := plain.match(text, at):
        return found.end()
    if text[at : at + 1] in ('"', "$"):
        return end_of(text, at)
    raise UnreadableError("a quote or a bracket is not closed")


def _tokens(text: str) -> list[str]:
    """A here-document becomes the quoted word after its `<<`."""
    at, tokens, markers = 0, list[str](), list[int]()
    while (skipped := _SKIPPED.match(text, at)) and (at := skipped.end()) < len(text):
        if text.startswith("<<<", at):
            raise UnreadableError("`<<<` is more of bash than the import follows")
        if text.startswith("((", at):
            start, at = at, end_of(f"${text[at:]}", 0) + at - 1
            tokens += ["let", f'"{text[start + 2 : at - 2]}"']
        elif operator := _OPERATOR.match(text, at):
            at = operator.end()
            markers += [len(tokens) + 1] if operator[0].startswith("<<") else []
            tokens.append(
                Operator(operator[0].removesuffix("-") if "<<" in operator[0] else operator[0])
            )
            while operator[0] == "\n" and markers and markers[0] < len(tokens):
                marker = tokens[markers[0]]
                last = re.escape(marker.strip("'\"\\"))
                end = re.compile(rf"^\t*{last}$|\Z", re.MULTILINE).search(text, at)
                body, at = (text[at : end.start()], end.end()) if end else ("", at)
                is_literal = marker[:1] in "'\"\\"
                quoted = shlex.quote(body) if is_literal else '"' + body.replace('"', '\\"') + '"'
                tokens[markers.pop(0)] = quoted
        else:
            start = at
            while at < len(text) and text[at] not in " \t\n;&|<>()":
                at = _end_of_part(text, at, _PLAIN)
            tokens.append(text[start:at].replace("\\\n", ""))
    return tokens


class _Parser:
    def __init__(self, text: str) -> None:
        self._tokens = _tokens(text)[::-1]

    @property
    def _next(self) -> str:
        return self._tokens[-1] if self._tokens else Operator("")

    def _take(self, *wanted: str) -> str:
        """The next token, if it is one of `wanted` or none is named."""
        return self._tokens.pop() if self._tokens and (not wanted or self._next in wanted) else ""

    def _skip(self, *tokens: str) -> None:
        while self._take(*tokens):
            pass

    def expect(self, wanted: str) -> None:
        if (found := self._take()) != wanted:
            raise UnreadableError(
                f"the shell would not expect `{found.strip() or 'the end'}` there"
            )

    def sequence(self, end: str = "") -> Node:
        links = []
        self._skip("\n", ";", "&")
        while self._next not in _ENDS_A_LIST:
            links.append((";", self._joined(("&&", "||"))))
            self._skip("\n", ";", "&")
        if end:
            self.expect(end)
        return Chain(links)

    def _joined(self, operators: tuple[str, ...]) -> Node:
        if operators == ("|",) and self._take("!"):
            return Chain([("!", self._joined(operators))])
        links, operator = [], ";"
        while operator:
            self._skip("\n")
            links.append((operator, self._command() if "|" in operators else self._joined(("|",))))
            operator = self._take(*operators)
        return Chain(links) if len(links) > 1 else links[0][1]

    def _command(self) -> Node:
        keyword = self._take("if", "for", "while", "case", "function", "{", "(")
        if not keyword:
            return self._simple()
        node, words = self._compound(keyword), self._words_and_redirections()
        return Redirected(node, words) if words else node

    def _compound(self, keyword: str) -> Node:
        if keyword == "if":
            condition, then = self.sequence("then"), self.sequence()
            if self._take("elif"):
                return If(condition, then, self._compound("if"))
            self._take("else")
            return If(condition, then, self.sequence("fi"))
        if keyword == "for":
            if (name := self._take()) == "let":
                raise UnreadableError("`for ((` is more of bash than the import follows")
            words = self._words_and_redirections() if self._take("in") else ['"$@"']
            self.sequence("do")
            return For(name, words, self.sequence("done"))
        if keyword == "while":
            return While(self.sequence("do"), self.sequence("done"))
        if keyword == "case":
            return self._case()
        if keyword == "function":
            return self._function(self._take())
        return self.sequence("}") if keyword == "{" else Group(self.sequence(")"))

    def _case(self) -> Node:
        word, branches = self._take(), []
        self.expect("in")
        self._skip("\n")
        while not self._take("esac"):
            self._take("(")
            patterns = [self._take()]
            while self._take("|"):
                patterns.append(self._take())
            self.expect(")")
            branches.append((patterns, self.sequence()))
            self._skip(";;", "\n")
        return Case(word, branches)

    def _function(self, name: str) -> Node:
        self._skip("(", ")", "\n")
        return Function(name, self._command())

    def _simple(self) -> Node:
        words = self._words_and_redirections()
        if words[:1] == ["[["]:
            while words[-1] != "]]" and self._tokens:
                words.append(str(self._take()))
        elif self._next == "(" and words and _ARRAY_START.fullmatch(words[-1]):
            words = [words[-1]]
            while words[-1] != ")" and self._tokens:
                words.append(self._take())
            return Simple([word for word in words if word != "\n"])
        elif self._next == "(" and len(words) == 1:
            return self._function(words[0])
        if not words:
            self.expect("a command")
        return Simple(words)

    def _words_and_redirections(self) -> list[str]:
        words = []
        while not isinstance(self._next, Operator) or _REDIRECTION.fullmatch(self._next):
            words.append(self._take())
        return words
