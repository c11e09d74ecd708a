"""Lists the small bugs that can be planted in a C file: an operator, a bound, a lost statement."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

_OPERATORS = {
    "+": "-",
    "-": "+",
    "*": "+",
    "/": "*",
    "%": "/",
    "&": "|",
    "|": "&",
    "^": "|",
    "<<": ">>",
    ">>": "<<",
    "&&": "||",
    "||": "&&",
    "==": "!=",
    "!=": "==",
    "+=": "-=",
    "-=": "+=",
    "|=": "&=",
    "&=": "|=",
    "^=": "|=",
    "<<=": ">>=",
    ">>=": "<<=",
}
_UNARY = {"++": "--", "--": "++", "!": "", "~": ""}
_BOUNDS = {"<": "<=", "<=": "<", ">": ">=", ">=": ">"}

_COMMENT_OR_STRING = re.compile(r'/\*.*?\*/|//[^\n]*|"(?:\\.|[^"\\])*"', re.DOTALL)
_TOKEN = re.compile(r"\w+|->|\+\+|--|&&|\|\||(?:<<|>>|[-+*/%&|^<>=!])=?|~")
_NUMBER = re.compile(r"(0x[0-9A-Fa-f]+|\d+)(u?)")
# An indented line that is a whole assignment, call or jump. A declaration starts with two words.
_STATEMENT = re.compile(
    r"\s+((?:break|continue|return|[*(+-]*\w+(?:[(\[.+;-]| [-+*/|&^<>]*= ))[^{}]*?(?<=;))\s*"
)
# The host's compiler never sees what these guard.
_CARTRIDGE_ONLY = re.compile(r"#\s*(ifdef|ifndef)\s+(?:MS_USE_ASM|__SDCC)\b")


@dataclass(frozen=True)
class Mutant:
    file: str
    line: int
    kind: str
    before: str
    after: str

    @property
    def change(self) -> str:
        """Names the mutant in a way that edits to other lines leave alone."""
        return f"{self.file}: {self.before.strip()}  =>  {self.after.strip()}"

    def applied_to(self, source: str) -> str:
        lines = source.split("\n")
        lines[self.line - 1] = self.after
        return "\n".join(lines)


def mutants_of(file: str, source: str) -> Iterator[Mutant]:
    lines = source.split("\n")
    for number, code in _host_code(source):
        line = lines[number - 1]
        for kind, (start, end), replacement in _changes(code):
            yield Mutant(file, number, kind, line, line[:start] + replacement + line[end:])


def _host_code(source: str) -> Iterator[tuple[int, str]]:
    """The lines that the host compiles, with comments and strings blanked out."""
    blanked = _COMMENT_OR_STRING.sub(lambda found: re.sub(r"[^\n]", " ", found[0]), source)
    compiled: list[bool | None] = []
    for number, code in enumerate(blanked.split("\n"), 1):
        if code.startswith("#if"):
            guard = _CARTRIDGE_ONLY.match(code)
            compiled.append(guard[1] == "ifndef" if guard else None)
        elif code.startswith("#else") and compiled[-1] is not None:
            compiled[-1] = not compiled[-1]
        elif code.startswith("#endif"):
            compiled.pop()
        elif False not in compiled and (not code.startswith("#") or code.startswith("#define")):
            yield number, code


def _changes(code: str) -> Iterator[tuple[str, tuple[int, int], str]]:
    statement = _STATEMENT.fullmatch(code)
    # Without its `return`, a function gives whatever a register held.
    if statement and not statement[1].startswith("return "):
        yield "statement", statement.span(1), ";"
    for token in _TOKEN.finditer(code):
        text, (start, end) = token[0], token.span()
        # Spaces on both sides tell a binary operator from a pointer's * or &.
        is_binary = code[start - 1 : start] == " " and code[end : end + 1] in (" ", "")
        if text in _UNARY:
            yield "operator", token.span(), _UNARY[text]
        elif text in _OPERATORS and is_binary:
            yield "operator", token.span(), _OPERATORS[text]
        elif text in _BOUNDS:
            yield "bound", token.span(), _BOUNDS[text]
        elif number := _NUMBER.fullmatch(text):
            yield "bound", token.span(), f"{int(number[1], 0) + 1}{number[2]}"
