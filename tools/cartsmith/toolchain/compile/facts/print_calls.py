"""Finds the calls of printf and its kin in preprocessed C, and the size of each argument.

SDCC passes one byte for a cast to a `char` type, four for a `long`, and two for the rest. But it
drops some casts, and types are not known here. So the source gives a guess, and the assembly checks
it: the `add sp` after a call drops all of its arguments.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

from cartsmith.toolchain.programs.process import decode_output

BYTE, WORD, LONG = 1, 2, 4
CONVERSION = re.compile(r"%[-+#]*\d*(?:\.\d+)?(?:hh?|ll?)?[A-Za-z%]?")

_TOKEN = re.compile(r"""\n#.*|("(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\w+|->|\S)""")
_MARKER = re.compile(r'\n#(?:line)? (\d+) "(.*)".*')
_TYPEDEF = re.compile(r"typedef\s([\w\s]+)\s(\w+)\s*;")
_SIZES = {"long": LONG, "float": LONG, "char": BYTE, "_Bool": BYTE, "int": WORD, "short": WORD}
_NESTING = {"(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1}
# What may follow a cast, with the insides of brackets left out, for it to be the last operation.
_ONE_OPERAND = re.compile(r"(?:[-~!*&] )*(?:(?:\w+|'.+'|\( \)|\[ \]|\.|->) )+")

_STRING = re.compile(r"^(___str_\d+):((?:\s+\.(?:ascii|db) .*)+)", re.MULTILINE)
_STRING_OR_CALL = re.compile(
    r"#\(?(___str_\d+)|\tcall\t_(\w+)\s+(?:add\tsp, ?#(\d+)(\s+(?:ret|pop\thl|jp\t\(hl))?)?"
)
_COMMENT = re.compile(r"^;.*|^\s*(?:\.globl\s+)?[CFGX]\w*\$.*", re.MULTILINE)


@dataclass(frozen=True)
class Call:
    """`sizes` has None for a size that is not sure. `total` is that of all, if it is known."""

    function: str
    file: str
    line: int
    format: str
    sizes: list[int | None]
    total: int | None


def print_calls(text: str, assembly: str, buffered: Collection[str], names: str) -> Iterator[Call]:
    """Those whose format is a literal. `names` is a pattern; the `buffered` take a buffer first."""
    types = dict(_SIZES)
    for words, name in _TYPEDEF.findall(text):
        if size := _size_of(words.split(), types):
            types[name] = size
    alike: dict[tuple[str, ...], list[Call]] = defaultdict(list)
    guesses: dict[int, list[int]] = {}
    for found in re.finditer(rf"\b({names})\s*\(", text):
        arguments = _arguments(text, found.end())[found[1] in buffered :]
        if arguments and arguments[0] and all(token[0] == '"' for token in arguments[0]):
            format_ = "".join(token[1:-1] for token in arguments[0])
            sized = [_guess(argument, types) for argument in arguments[1:]]
            sure = [size if is_sure else None for size, is_sure in sized]
            call = Call(found[1], *_place(text, found.start()), format_, sure, None)
            guesses[id(call)] = [size for size, _ in sized]
            alike[(call.function, *CONVERSION.findall(format_))].append(call)
    dropped = _dropped_bytes(assembly)
    for key, calls in alike.items():
        totals = dropped[key] if len(dropped[key]) == len(calls) else [None] * len(calls)
        pointers = WORD * (1 + (key[0] in buffered))
        for call, total in zip(calls, totals, strict=True):
            yield call if total is None else _checked(call, guesses[id(call)], total - pointers)


def _checked(call: Call, guess: list[int], total: int) -> Call:
    for sizes in (guess, [max(size, WORD) for size in guess]):
        if sum(sizes) == total:
            return replace(call, sizes=[*sizes], total=total)
    return replace(call, sizes=[None] * len(guess), total=total)


def _arguments(text: str, start: int) -> list[list[str]]:
    arguments: list[list[str]] = [[]]
    depth = 0
    for token in filter(None, (found[1] for found in _TOKEN.finditer(text, start))):
        if (depth := depth + _NESTING.get(token, 0)) < 0:
            break
        if token == "," and not depth:
            arguments.append([])
        else:
            arguments[-1].append(token)
    return arguments


def _guess(tokens: list[str], types: dict[str, int]) -> tuple[int, bool]:
    """The argument's size, and whether that is as good as sure."""
    outline = _outline(tokens)
    if outline == ["(", ")"]:
        return _guess(tokens[1:-1], types)
    if outline[:1] != ["("] or not _ONE_OPERAND.fullmatch(" ".join([*outline[2:], ""])):
        return WORD, True
    end = tokens.index(")")
    size = WORD if tokens[end - 1] == "*" else _size_of(tokens[1:end], types)
    return size or WORD, size is not None and (size != BYTE or len(tokens) == end + 2)


def _outline(tokens: list[str]) -> list[str]:
    """Without the insides of brackets."""
    outline, depth = [], 0
    for token in tokens:
        before, depth = depth, depth + _NESTING.get(token, 0)
        if not (before and depth):
            outline.append(token)
    return outline


def _size_of(words: list[str], types: dict[str, int]) -> int | None:
    sizes = [types[word] for word in words if word in types]
    return max(sizes, default=WORD if {"signed", "unsigned"} & {*words} else None)


def _place(text: str, position: int) -> tuple[str, int]:
    *_, marker = _MARKER.finditer(text, 0, position)
    line = int(marker[1]) + text.count("\n", marker.end(), position) - 1
    return decode_output(marker[2].replace("\\\\", "\\").encode("latin-1")), line


def _dropped_bytes(assembly: str) -> dict[tuple[str, ...], list[int | None]]:
    """By function and conversions, in order. A function's last `add sp` may drop its frame too."""
    assembly = _COMMENT.sub("", assembly)
    strings = {
        label: text.replace('"\n\t.ascii "', "") for label, text in _STRING.findall(assembly)
    }
    dropped: dict[tuple[str, ...], list[int | None]] = defaultdict(list)
    last = None
    for label, function, size, returns in _STRING_OR_CALL.findall(assembly):
        if function and last is not None:
            key = (function, *CONVERSION.findall(last))
            dropped[key].append(int(size) if size and not returns else None)
        last = strings.get(label)
    return dropped
