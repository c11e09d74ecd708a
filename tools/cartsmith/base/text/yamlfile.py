"""Typed reading of the YAML files that people write, with every problem reported in one run.

    with yamlfile.read(path) as root:
        top = root.fields("title", "banks", "sources")
        title = top["title"].text()
        banks = top["banks"].integer(2, 512, default=2)
        sources = [item.text() for item in top["sources"].items(required=False)]
        if top["banks"].ok and banks % 2:
            top["banks"].problem(f"{banks} banks is an odd number", hint="add one")

A scalar is text until it is asked for as something else. A wrong or missing value notes a
problem and gives a stand-in of the right type; leaving the `with` raises them all, in line order.
"""

import difflib
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TypeAlias, TypeVar

from cartsmith.base.errors import CartsmithError, Problem
from cartsmith.base.text import yamltree
from cartsmith.base.text.textfile import checked_text, read_bytes
from cartsmith.base.text.yamltree import QUOTE_HINT, Tree

MAX_PROBLEMS = 100

Data: TypeAlias = "bool | int | float | str | list[Data] | dict[str, Data] | None"
_Choice = TypeVar("_Choice", bound=str)

_MERGE_KEY = "<<"
_MAX_SHOWN = 40
BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_INTEGER = re.compile(
    r"(?P<sign>[-+]?)(?:(?P<decimal>[0-9]{1,20})(?:\.0+)?|(?:0x|\$)(?P<hex>[0-9a-f]{1,16})"
    r"|0b(?P<binary>[01]{1,64}))",
    re.IGNORECASE,
)
_FRACTION = re.compile(r"[-+]?[0-9]{1,20}\.[0-9]{1,20}(?:[eE][-+]?[0-9]{1,2})?")


@contextmanager
def read(path: Path) -> Iterator["Node"]:
    """Gives the file's top node. Raises CartsmithError on leaving if any problem was noted."""
    text = checked_text(read_bytes(path), path, allow_stray=True)
    tree, found = yamltree.parse(text, path)
    problems = dict.fromkeys(found[: MAX_PROBLEMS + 1])
    yield Node(path, problems, "the file", tree.line, None if tree.is_empty else tree)
    if problems:
        raise _failure(path, problems)


def read_data(path: Path) -> Data:
    """Any YAML file as dicts, lists and scalars, for a template. See `Node.data`."""
    with read(path) as root:
        return root.data()


class Node:
    """One value of a file, or the place where one was left out."""

    def __init__(
        self, file: Path, problems: dict[Problem, None], name: str, line: int, tree: Tree | None
    ) -> None:
        self.file = file
        self.name = name
        self.line = line
        self._problems = problems
        self._tree = tree
        self._failed = False

    @property
    def present(self) -> bool:
        return self._tree is not None

    @property
    def ok(self) -> bool:
        """False once a problem was noted here: what was read is then only a stand-in."""
        return not self._failed

    @property
    def is_mapping(self) -> bool:
        return self._tree is not None and self._tree.is_mapping

    @property
    def is_list(self) -> bool:
        return self._tree is not None and self._tree.text is None and not self._tree.is_mapping

    @property
    def is_empty(self) -> bool:
        """Whether the key is there with nothing after it."""
        return self._tree is not None and self._tree.is_empty

    @property
    def block_line(self) -> int | None:
        """Where the text of a `|` block starts. YAML may join the lines of any other text."""
        return self._tree.line + 1 if self._tree and self._tree.is_literal else None

    def problem(self, cause: str, hint: str | None = None) -> None:
        """Notes a problem with this value, at its line."""
        self._failed = True
        self._note(cause, self.line, hint)

    def text(self, *, default: str | None = None) -> str:
        """The scalar as it was typed. Here and below, no default makes the value required."""
        text = self._scalar("text", required=default is None)
        if text and self._tree and self._tree.before_number_sign:
            self.problem(
                f"'#' starts a comment, so {self.name} would be just {shown(text)}",
                "put the whole text in quotes, or a space after the '#'",
            )
        return (default or "") if text is None else text

    def integer(
        self, low: int, high: int, *, default: int | None = None, hint: str | None = None
    ) -> int:
        """A whole number from `low` to `high`: decimal (010 is ten), 0x1F, $1F or 0b101."""
        wanted = f"a whole number from {low} to {high}"
        text = self._scalar(wanted, required=default is None)
        if text is not None:
            number = _parse_integer(text.strip())
            if number is not None and low <= number <= high:
                return number
            self._mismatch(wanted, None if number is None else hint)
        return low if default is None else default

    def boolean(self, *, default: bool | None = None) -> bool:
        """true, yes or on; false, no or off; in any case."""
        text = self._scalar("true or false", required=default is None)
        if text is not None:
            if _fold(text) in BOOLEANS:
                return BOOLEANS[_fold(text)]
            self._mismatch("true or false")
        return bool(default)

    def choice(self, options: Iterable[_Choice], *, default: _Choice | None = None) -> _Choice:
        """One of `options` (strings, or a StrEnum), typed in any case."""
        known = {_fold(option): option for option in options}
        wanted = "one of " + ", ".join(known.values())
        text = self._scalar(wanted, required=default is None)
        if text is not None:
            if _fold(text) in known:
                return known[_fold(text)]
            nearest = suggest(text, known.values())
            self._mismatch(wanted, nearest and f"did you mean '{nearest}'?")
        return next(iter(known.values())) if default is None else default

    def items(self, *, required: bool = True) -> list["Node"]:
        """A list's items. A lone scalar counts as a list of one."""
        tree = self._given(required)
        if tree is None or tree.is_empty:
            return []
        if tree.is_mapping:
            self._mismatch("a list", "start each item with '- '")
            return []
        name = f"an item of {self.name}"
        trees = tree.children if tree.text is None else [tree]
        return [self._child(name, item.line, item) for item in trees]

    def entries(self, *, required: bool = True) -> dict[str, "Node"]:
        """A mapping whose keys are the user's own names, kept as typed."""
        self._given(required)
        return dict(self._pairs(fold=False).values())

    def fields(self, *keys: str, usual: Sequence[str] = ()) -> dict[str, "Node"]:
        """A node for each of `keys`, present or not. Any other key is a problem.

        Keys match in any case, and with '-' or a space for '_'. A hint offers only the `usual`
        keys, if there are any.
        """
        pairs = self._pairs(fold=True)
        found = {key: pairs.pop(_fold(key))[1] for key in keys if _fold(key) in pairs}
        for typed, node in pairs.values():
            nearest = suggest(typed.partition(":")[0], usual or keys)
            if ":" in typed:
                hint = "put a space after the colon"
            else:
                hint = (
                    f"did you mean '{nearest}'?" if nearest else f"use {', '.join(usual or keys)}"
                )
            self._note(f"unknown key {shown(typed)}", node.line, hint)
            if nearest and nearest not in found:
                # Read on as if it were spelt right: one slip is one problem.
                found[nearest] = node
                node._failed = node.is_empty
        for key in keys:
            if key not in found:
                found[key] = self._child(f"'{key}'", self.line, None)
                found[key]._failed = self._failed
        return found

    def data(self) -> Data:
        """The value without a schema.

        Unquoted scalars become whole numbers (010 is ten), true, false and None. A fraction is
        a float that prints as typed; `no` and `off` are text that tests false. The rest is text.
        """
        if self.is_mapping:
            return {key: node.data() for key, node in self.entries().items()}
        if self.is_list:
            return [item.data() for item in self.items()]
        if self._tree is None or self._tree.text is None:
            return None
        return self._tree.text if self._tree.quoted else plain_scalar(self._tree.text)

    def _child(self, name: str, line: int, tree: Tree | None) -> "Node":
        return Node(self.file, self._problems, name, line, tree)

    def _note(self, cause: str, line: int, hint: str | None = None) -> None:
        self._problems[Problem(cause, self.file, line, hint=hint)] = None
        if len(self._problems) > MAX_PROBLEMS:
            raise _failure(self.file, self._problems)

    def _given(self, required: bool) -> Tree | None:
        if self._tree is None and required and self.ok:
            self.problem(f"{self.name} is {'empty' if self.name == 'the file' else 'missing'}")
        return self._tree

    def _scalar(self, wanted: str, *, required: bool) -> str | None:
        tree = self._given(required)
        if tree is None:
            return None
        if tree.is_empty:
            self._mismatch(wanted, "a value that starts with # needs quotes, or it is a comment")
        elif tree.text is None:
            self._mismatch(wanted, QUOTE_HINT if wanted == "text" else None)
        else:
            return tree.text
        return None

    def _mismatch(self, wanted: str, hint: str | None = None) -> None:
        if self._tree is None or not self.ok:
            return
        if self._tree.text is None:
            found = "a mapping" if self.is_mapping else "a list"
        else:
            found = "empty" if self.is_empty else shown(self._tree.text)
        self.problem(f"{self.name} must be {wanted}, not {found}", hint)

    def _pairs(self, *, fold: bool) -> dict[str, tuple[str, "Node"]]:
        """Each key as typed with its value, by the form in which keys are compared."""
        if self._tree is None or self.is_empty:
            return {}
        if not self.is_mapping:
            self._mismatch("'key: value' pairs", "each colon needs a space after it")
            return {}
        own: dict[str, tuple[str, Node]] = {}
        merged: dict[str, tuple[str, Node]] = {}
        for key, value in zip(self._tree.children[::2], self._tree.children[1::2], strict=True):
            if key.text is None:
                self._note("a key must be text", key.line, QUOTE_HINT)
                continue
            node = self._child(shown(key.text), key.line, value)
            compared = _fold(key.text) if fold else key.text
            if key.text == _MERGE_KEY and not key.quoted:
                for source in node.items() if node.is_list else [node]:
                    for name, pair in source._pairs(fold=fold).items():
                        merged.setdefault(name, pair)
            elif compared in own:
                first = own[compared][1].line
                self._note(f"the key {node.name} is repeated", key.line, f"line {first} has it too")
            else:
                own[compared] = key.text, node
        return merged | own


def suggest(typed: str, known: Iterable[str]) -> str | None:
    """The known word that `typed` is most likely a slip for, if any is close."""
    folded = {_fold(word): word for word in known}
    close = difflib.get_close_matches(_fold(typed[:_MAX_SHOWN]), folded, n=1)
    return folded[close[0]] if close else None


def shown(text: str) -> str:
    """A user's text, quoted for a message: short, and with unprintable characters spelt out."""
    short = text if len(text) <= _MAX_SHOWN else text[:_MAX_SHOWN] + "..."
    return "'" + "".join(c if c.isprintable() else ascii(c)[1:-1] for c in short) + "'"


def _failure(file: Path, problems: Iterable[Problem]) -> CartsmithError:
    ordered = sorted(problems, key=lambda problem: problem.line or 0)
    if len(ordered) > MAX_PROBLEMS:
        ordered[MAX_PROBLEMS:] = [Problem(f"stopped after {MAX_PROBLEMS} problems", file)]
    return CartsmithError(ordered)


def _fold(word: str) -> str:
    return re.sub(r"[-\s]", "_", word.strip().casefold())


def _parse_integer(text: str) -> int | None:
    match = _INTEGER.fullmatch(text)
    if match is None:
        return None
    bases = {"decimal": 10, "hex": 16, "binary": 2}
    return next(int(match["sign"] + match[name], bases[name]) for name in bases if match[name])


class _Fraction(float):
    """Prints as it was typed, so that version 1.10 does not become 1.1."""

    def __init__(self, text: str) -> None:
        self._text = text

    def __repr__(self) -> str:
        return self._text


class _FalseWord(str):
    """`No` may be a name or an answer: it prints as the one and tests as the other."""

    def __bool__(self) -> bool:
        return False


def plain_scalar(text: str) -> Data:
    word = text.lower()
    if word in ("", "~", "null"):
        return None
    if word in ("true", "false"):
        return BOOLEANS[word]
    if word in ("no", "off"):
        return _FalseWord(text)
    if _FRACTION.fullmatch(text):
        return _Fraction(text)
    number = _parse_integer(text)
    return text if number is None else number
