"""Expands a shell word: quotes, variables, the output of commands, and patterns."""

import fnmatch
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from cartsmith.importer.model.commands import UnreadableError
from cartsmith.importer.scripts.arithmetic import calculate
from cartsmith.importer.scripts.shell_syntax import end_of
from cartsmith.project.files.globs import is_pattern

Variables = dict[str, list[str]]

_NAME = re.compile(r"\$([A-Za-z_]\w*|[\d@*#?])")
_BRACED = re.compile(r"(#?)([A-Za-z_]\w*|\d+|[@*])(?:\[([@*]|\d+)\])?(:?[-=+?]|##?|%%?|//?)?(.*)")
_BACKQUOTED = re.compile(r"`((?:\\.|[^`\\])*)`", re.DOTALL)
_ALTERNATIVES = re.compile(r"([^{$'\"]*)\{([^{}]*,[^{}]*|\d{1,3}\.\.\d{1,3})\}(.*)")
# A backslash before any other character is a Windows path's, in a Makefile written there.
_ESCAPED = "\\\"'`$ ;&|<>()#!"
# Stand-ins that keep a field's ends, and what must not be split or matched, through the joining.
_BREAK, _QUOTED = "\x01", "\x02"


@dataclass(frozen=True)
class Expander:
    """`output_of` runs shell text, and `glob` matches a pattern."""

    variables: Variables
    output_of: Callable[[str], str]
    glob: Callable[[str], list[str]]

    def fields(self, word: str) -> list[str]:
        if found := _ALTERNATIVES.fullmatch(word):
            first, _, last = found[2].partition("..")
            choices = found[2].split(",") if "," in found[2] else range(int(first), int(last) + 1)
            words = (f"{found[1]}{each}{found[3]}" for each in choices)
            return [field for each in words for field in self.fields(each)]
        fields = []
        for field in filter(None, "".join(self._parts(word, quoted=False)).split(_BREAK)):
            text = field.replace(_QUOTED, "")
            matches = is_pattern(re.sub(f"{_QUOTED}.?", "", field)) and self.glob(text)
            fields += matches or [text]
        return fields

    def text(self, word: str) -> str:
        """As in an assignment, with no splitting and no patterns."""
        return "".join(self._parts(word, quoted=False)).replace(_QUOTED, "").replace(_BREAK, " ")

    def _parts(self, word: str, *, quoted: bool) -> Iterator[str]:
        at = 0
        while at < len(word):
            character, end = word[at], at + 1
            if character == "\\" and word[end : end + 1] in tuple('\\"`$' if quoted else _ESCAPED):
                yield _protected(word[end])
                end += 1
            elif character == "'" and not quoted and "'" in word[end:]:
                end = word.index("'", end) + 1
                yield _protected(word[at + 1 : end - 1])
            elif character == '"':
                end = end_of(word, at)
                yield from self._parts(word[at + 1 : end - 1], quoted=True)
                yield _QUOTED * (end == at + 2)
            elif character in "$`" and (found := self._substitution(word, at)):
                values, end = found
                if quoted:
                    yield _BREAK.join(map(_protected, values))
                else:
                    yield re.sub(r"\s+", _BREAK, " ".join(values))
            else:
                yield _protected(character) if quoted else character
            at = end

    def _substitution(self, word: str, at: int) -> tuple[list[str], int] | None:
        if found := _BACKQUOTED.match(word, at):
            return [self.output_of(found[1])], found.end()
        if found := _NAME.match(word, at):
            return self.variables.get(found[1].replace("*", "@"), [""]), found.end()
        if word[at : at + 2] not in ("$(", "${"):
            return None
        end = end_of(word, at)
        inside = word[at + 2 : end - 1]
        if word[at + 1] == "{":
            return self._braced(inside), end
        if inside.startswith("(") and inside.endswith(")"):
            return [self.calculate(self.text(f'"{inside[1:-1]}"'))], end
        return [self.output_of(inside)], end

    def calculate(self, formula: str) -> str:
        name, result = calculate(formula, lambda name: "".join(self.variables.get(name, ())))
        if name:
            self.variables[name] = [result]
        return result

    def _braced(self, inside: str) -> list[str]:
        found = _BRACED.fullmatch(inside)
        if found is None or (found[5] and not found[4]):
            raise UnreadableError(f"`${{{inside}}}` is more of bash than the import follows")
        counts, name, index, operator, rest = found.groups("")
        values = self.variables.get(name, [])
        if index.isdigit():
            values = values[int(index) :][:1]
        if counts:
            return [str(len(values) if index else len("".join(values)))]
        if operator.lstrip(":") in ("-", "="):
            return values if any(values) else [self.text(rest)]
        if operator.lstrip(":") == "+":
            return [self.text(rest) if any(values) else ""]
        if operator[:1] in ("#", "%", "/"):
            return [_edited(value, operator, self.text(rest)) for value in values]
        return values if index else values or [""]


def _protected(text: str) -> str:
    return _QUOTED + _QUOTED.join(text)


def _edited(value: str, operator: str, pattern: str) -> str:
    if operator.startswith("/"):
        old, _, new = pattern.partition("/")
        return value.replace(old.lstrip("%#"), new, -1 if operator == "//" else 1)
    sizes = range(len(value) + 1)
    for size in reversed(sizes) if len(operator) == 2 else sizes:
        at = size if operator[0] == "#" else len(value) - size
        cut, kept = (value[:at], value[at:]) if operator[0] == "#" else (value[at:], value[:at])
        if fnmatch.fnmatchcase(cut, pattern):
            return kept
    return value
