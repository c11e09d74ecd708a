"""Parses YAML into a tree of text with line numbers, within limits. yamlfile.py gives it types."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import yaml

from cartsmith.base.errors import CartsmithError, Problem
from cartsmith.base.text.textfile import STRAY, stray_error

MAX_DEPTH = 32
# An alias counts as everything that it stands for.
MAX_VALUES = 200_000
MAX_TEXT_BYTES = 4 * 1024 * 1024

QUOTE_HINT = "put text that has punctuation in 'single quotes'"

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_INDENT = re.compile(r"^[ \t]+", re.MULTILINE)
_SPACE_INDENT = re.compile(r"^ +(?=[^\s#])", re.MULTILINE)
_TRAILING_SPACE = re.compile(r"(?<![ \t])[ \t]+$", re.MULTILINE)
_NUMBER_SIGN = re.compile(r" #[0-9]+[ \t]*$", re.MULTILINE)
# Text pasted from a web page has no-break spaces where YAML needs plain ones.
_NO_BREAK_SPACES = re.compile(r"^[ \xa0]*(?:-[ \xa0]+)?|(?<=:)\xa0+", re.MULTILINE)
_CODE_FENCE = re.compile(r"^```", re.MULTILINE)
_TEXT_TAG = "tag:yaml.org,2002:str"


@dataclass(slots=True)
class Tree:
    """A scalar's text, a list's items, or a mapping's keys and values by turns."""

    line: int
    text: str | None = None
    quoted: bool = False
    before_number_sign: bool = False  # As in `Level #1`, where YAML sees a comment.
    is_literal: bool = False  # A `|` block, whose lines are the file's.
    is_mapping: bool = False
    children: list["Tree"] = field(default_factory=list)
    height: int = 0
    values: int = 1
    size: int = 0

    @property
    def is_empty(self) -> bool:
        return self.text == "" and not self.quoted


def parse(text: str, file: Path) -> tuple[Tree, list[Problem]]:
    """The tree, and the problems that did not stop the parser."""
    if "\xa0" in text:
        text = _NO_BREAK_SPACES.sub(lambda spaces: spaces[0].replace("\xa0", " "), text)
    with suppress(yaml.MarkedYAMLError):
        return _Builder(file).build(text)
    tabs = [
        Problem("a tab indents this line", file, number, hint="YAML is indented with spaces")
        for number, line in enumerate(text.split("\n"), 1)
        if line.lstrip(" ").startswith("\t") and line.strip()[:1] not in ("", "#")
    ]
    # Reading on as the editor showed it finds the file's other problems in the same run.
    spaced = _expand_tabs(text)
    try:
        tree, problems = _Builder(file).build(spaced)
    except yaml.MarkedYAMLError as error:
        raise CartsmithError(tabs or [_syntax_problem(error, spaced, file)]) from None
    return tree, tabs + problems


def _expand_tabs(text: str) -> str:
    """A tab counts as one level of the file's own indentation."""
    width = min(map(len, _SPACE_INDENT.findall(text)), default=2)
    return _INDENT.sub(lambda indent: indent[0].expandtabs(width), _TRAILING_SPACE.sub("", text))


def _syntax_problem(error: yaml.MarkedYAMLError, text: str, file: Path) -> Problem:
    if fence := _CODE_FENCE.search(text):
        line = text.count("\n", 0, fence.start()) + 1
        return Problem(
            "``` is Markdown, not YAML", file, line, hint="delete the lines that have it"
        )
    cause = f"not valid YAML: {error.problem}"
    if "nesting depth" in cause:
        # libyaml looks ahead along a line, and may meet a limit of its own before ours.
        cause = f"the file is over the limit of {MAX_DEPTH} levels of nesting"
    last_line = text.rstrip().count("\n") + 1
    line = min(error.problem_mark.line + 1, last_line) if error.problem_mark else 1
    context = error.context or ""
    hint = f"check the indentation and the space after each colon; {QUOTE_HINT}"
    if error.context_mark and ("flow" in context or "quoted" in context or "key" in context):
        # The parser notices an unclosed bracket or quote, or a missing colon, only further on.
        line = min(error.context_mark.line + 1, line)
        if "flow" in context:
            hint = f"check the commas and the closing bracket; {QUOTE_HINT}"
        elif "quoted" in context:
            hint = "check the closing quote; a backslash is plain text only in 'single quotes'"
    return Problem(cause, file, line, hint=hint)


class _Builder:
    """Builds from events, without recursion, so that a limit stops the parser at once."""

    def __init__(self, file: Path) -> None:
        self.file = file
        self.problems: list[Problem] = []
        self.anchors: dict[str, Tree] = {}
        self.document = Tree(1)
        self.unclosed: list[tuple[Tree, str | None]] = [(self.document, None)]
        self.values = 0
        self.size = 0

    def build(self, text: str) -> tuple[Tree, list[Problem]]:
        line = 1
        try:
            for event in yaml.parse(text, Loader=_LOADER):
                line = event.start_mark.line + 1 if event.start_mark else line
                self._take(event, line, text)
        except (OverflowError, ValueError) as error:
            # Only PyYAML's Python parser lets an escape such as "\uD800" get this far.
            cause = "not valid YAML: an escape stands for no character"
            raise CartsmithError(cause, file=self.file, line=line, hint=QUOTE_HINT) from error
        documents = [tree for tree in self.document.children if not tree.is_empty]
        if len(documents) > 1:
            cause = "a second document starts here"
            self.problems.append(Problem(cause, self.file, documents[1].line, hint="remove '---'"))
        return documents[0] if documents else Tree(1, ""), self.problems

    def _take(self, event: yaml.Event, line: int, text: str) -> None:
        tag = getattr(event, "tag", None)
        if tag not in (None, _TEXT_TAG):
            cause = "'!' starts a YAML tag, and tags are not supported"
            self.problems.append(Problem(cause, self.file, line, hint=QUOTE_HINT))
        if isinstance(event, yaml.ScalarEvent):
            if STRAY in event.value:
                raise stray_error(self.file, line)
            tree = Tree(line, event.value, bool(event.style or tag))
            tree.is_literal = event.style == "|"
            tree.size = len(event.value.encode())
            if not tree.quoted and event.end_mark:
                tree.before_number_sign = bool(_NUMBER_SIGN.match(text, event.end_mark.index))
            self._count(tree, line)
            self._attach(tree, event.anchor)
        elif isinstance(event, yaml.CollectionStartEvent):
            tree = Tree(line, is_mapping=isinstance(event, yaml.MappingStartEvent), height=1)
            self._count(tree, line)
            self.unclosed.append((tree, event.anchor))
        elif isinstance(event, yaml.CollectionEndEvent):
            self._attach(*self.unclosed.pop())
        elif isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                cause = f"the alias *{event.anchor} has no complete &{event.anchor} before it"
                raise CartsmithError(cause, file=self.file, line=line, hint=QUOTE_HINT)
            self._count(self.anchors[event.anchor], line)
            self._attach(self.anchors[event.anchor], None)

    def _count(self, tree: Tree, line: int) -> None:
        self.values += tree.values
        self.size += tree.size
        for amount, limit, what in (
            (len(self.unclosed) - 1 + tree.height, MAX_DEPTH, "levels of nesting"),
            (self.values, MAX_VALUES, "values, with aliases expanded"),
            (self.size, MAX_TEXT_BYTES, "bytes of text, with aliases expanded"),
        ):
            if amount > limit:
                cause = f"the file is over the limit of {limit:,} {what}"
                raise CartsmithError(cause, file=self.file, line=line)

    def _attach(self, tree: Tree, anchor: str | None) -> None:
        if anchor is not None:
            self.anchors[anchor] = tree
        parent, _ = self.unclosed[-1]
        parent.children.append(tree)
        parent.height = max(parent.height, tree.height + 1)
        parent.values += tree.values
        parent.size += tree.size
