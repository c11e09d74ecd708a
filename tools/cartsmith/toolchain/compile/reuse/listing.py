"""SDCC's assembly for one file, cut into the code of each function and all the rest."""

import re
from collections.abc import Iterable, Mapping
from operator import itemgetter

from cartsmith.toolchain.compile.reuse.tokens import NotSafe

# Stands for the start-up code that gives all static locals their first values.
START_UP = b"(start-up)"

# Instructions, local labels, jump tables and comments.
_CODE_LINE = rb";(?! Function ).*|\d+\$:|\t\.d[bw][ \t].*|\t[a-zA-Z]\w*(?:[ \t][^=:\n]*)?|"
_CODE = rb"(?P<code>(?:(?:%b)\n)*)" % _CODE_LINE
_FUNCTION = re.compile(rb"; Function (?P<name>\S+)\n(?:[;\t].*\n)*?_(?P=name)::?\n" + _CODE)
_START_UP = re.compile(rb"\t\.area _GSFINAL\n\t\.area _GSINIT\n" + _CODE)
# Outside the functions there may be only comments, labels, directives and constants.
_INSTRUCTION = re.compile(rb"^(?![ \t]*(?:[;.].*|[\w$.]+[ \t]*(?:::?|==?.*)|)$).+", re.MULTILINE)
_GLOBAL = re.compile(rb"\t\.globl (\S+)")
_STRING_NAME = re.compile(rb"(?<=\t\.dw )___str_\d+")
_COMMENT = re.compile(rb";.*")
_SYMBOL = re.compile(rb"(?<![\w$])b?_[\w$]+")
# Strings and static locals are named with a number that counts through the file.
_NUMBERED = re.compile(rb"^((_[\w$]*_)\d+):\n((?:\t\.(?!area).*\n)*)", re.MULTILINE)


class Listing:
    """`words` are the tokens of its C. Raises NotSafe if there is code outside the functions.

    That is so when inline assembly has global labels or directives of its own.
    """

    def __init__(self, assembly: bytes, words: set[bytes], *, may_be_partial: bool = False) -> None:
        self._text, self._words = assembly.replace(b"\r\n", b"\n"), words
        spans = {each["name"]: each.span("code") for each in _FUNCTION.finditer(self._text)}
        if not (start_up := _START_UP.search(self._text)):
            raise NotSafe("an unknown layout")
        self._spans = dict(
            sorted([*spans.items(), (START_UP, start_up.span("code"))], key=itemgetter(1))
        )
        self._rest = rest = self.with_code(dict.fromkeys(self._spans, b""))
        if not may_be_partial and (stray := _INSTRUCTION.search(rest)):
            raise NotSafe(f"code outside the functions: {stray[0]!r}")
        self._meanings = {
            name: (stem, _STRING_NAME.sub(b"", data))
            for name, stem, data in _NUMBERED.findall(rest)
            if name[1:] not in words
        }

    @property
    def functions(self) -> set[bytes]:
        return set(self._spans)

    @property
    def has_start_up(self) -> bool:
        return bool(self._code(START_UP).strip())

    def symbols_in(self, function: bytes) -> set[bytes]:
        return {*_SYMBOL.findall(self._code(function))}

    def sets_up_the_same(self, code: bytes) -> bool:
        """Whether that start-up code mentions the same strings and static locals as its own."""
        ours, theirs = ({*_SYMBOL.findall(each)} for each in (self._code(START_UP), code))
        return (
            bool(code.strip()) == self.has_start_up and not (ours ^ theirs) & self._meanings.keys()
        )

    def declared_in_vain(self, code: Iterable[bytes]) -> set[bytes]:
        """The symbols that it declares, but which neither it nor that code then mentions."""
        rest = _GLOBAL.sub(b"", self._rest)
        return {*_GLOBAL.findall(self._rest)} - {*_SYMBOL.findall(b"\n".join([rest, *code]))}

    def with_code(self, code: Mapping[bytes, bytes]) -> bytes:
        """The assembly, with other code for every function."""
        pieces, end = [], 0
        for name, span in self._spans.items():
            pieces += [self._text[end : span[0]], code[name]]
            end = span[1]
        return b"".join([*pieces, self._text[end:]])

    def code_for(self, function: bytes, other: "Listing") -> bytes:
        """The function's code with the names that `other` gives its data."""
        if function not in self._spans:
            raise NotSafe(f"no code for {function!r}")
        code, theirs = self._code(function), other.symbols_in(function)
        names: dict[bytes, bytes] = {}
        for name in {*_SYMBOL.findall(code)}:
            if name[-1:].isdigit() and name.removeprefix(b"b")[1:] not in self._words:
                meaning = self._meanings.get(name, ())
                alike = [each for each in theirs if other._meanings.get(each) == meaning]
                if len(alike) != 1 or alike[0] in names.values():
                    raise NotSafe(f"no certain new name for {name!r}")
                names[name] = alike[0]
        return _SYMBOL.sub(lambda found: names.get(found[0], found[0]), code)

    def _code(self, function: bytes) -> bytes:
        return _COMMENT.sub(b"", self._text[slice(*self._spans[function])])
