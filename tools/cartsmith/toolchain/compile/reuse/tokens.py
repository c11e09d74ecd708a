"""Preprocessed C as the compiler sees it: tokens, with no regard to spaces, lines or comments."""

import re
from functools import lru_cache

from cartsmith.toolchain.programs.process import decode_output

Place = tuple[str, int]

# The common ones come first. Two texts may count as equal only if SDCC reads them alike, so this
# never splits what SDCC takes as one token. Line breaks matter in a pragma and in assembly.
_TOKEN = re.compile(
    rb"""[(),;{}~?\]]
    | __asm\b(?s:.*?)__endasm
    | (?:u8|[LuU])?(?:"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')
    | [A-Za-z_$\\\x80-\xff][\w$\\\x80-\xff]*
    | \.?\d(?:[eEpP][-+]|'\w|[\w.])*
    | (?<![^\n])\#.*
    | <<= | >>= | \.\.\. | -> | \+\+ | -- | << | >> | && | \|\| | [-+*/%&|^<>=!]=
    | <: | :> | <% | %> | %: | :: | \[\[
    | \S""",
    re.VERBOSE,
)
_MARKER_LINE = re.compile(rb'\n#(?:line)? (\d+) "(.*)".*')


class NotSafe(Exception):
    """A short cut might not give what a whole compile does."""


@lru_cache(maxsize=8)  # The cache's key and the splice both ask. Nothing changes the list.
def tokens_of(text: bytes) -> list[bytes]:
    return _TOKEN.findall(_MARKER_LINE.sub(b"", b"\n" + text))


def as_text(tokens: list[bytes]) -> bytes:
    """C with those tokens, each on its own line. So a message's line tells its token."""
    return b'# 1 "part.c"\n%b\n' % b"\n".join(tokens)


def places_of(text: bytes) -> list[Place]:
    """The file and line of each token."""
    places, file, line, end = [], "", 1, 0
    for token in _TOKEN.finditer(text):
        line += text.count(b"\n", end, token.start())
        end = token.start()
        if text[end] == ord("#") and (marker := _MARKER_LINE.fullmatch(b"\n" + token[0])):
            file, line = decode_output(marker[2].replace(b"\\\\", b"\\")), int(marker[1]) - 1
        elif b"\n" in token[0]:
            raise NotSafe("SDCC loses count of the lines in a block of assembly")
        else:
            places.append((file, line))
    return places
