"""Tells RGBDS source from sdasgb's, by how its lines start.

Only the start of a statement counts, so comments and strings cannot mislead.
"""

import re

_LABELS = rb"^[ \t]* (?: [\w.$@\#]* :{1,2}+ [ \t]* )*"
_FLAGS = re.MULTILINE | re.IGNORECASE | re.VERBOSE
# With one of these, sdasgb can skip any line or give any word a meaning. They need an operand,
# since `.if` alone is a local label to RGBDS.
_SDAS = re.compile(
    _LABELS
    + rb"""\. (?: area | module | globl | include | macro | define | rept | irpc?
              | i?if (?: n?def | n?b | idn | dif | [gl][te] | eq | ne | t?f | t )?
           ) \b [ \t]* [^\s:;]""",
    _FLAGS,
)
# sdasgb refuses each of these. It does take `section = 1`, `section .equ 1` and `section:`.
_RGBDS = re.compile(
    _LABELS
    + rb"""(?: (?: section | include | incbin ) [ \t]* "
             | (?: section | include | export | macro | def | if | rept | charmap | d[bwls] )
               [ \t]+ [^\s=:.;]
             | (?: endm | rsreset ) [ \t]* (?: ; | \r?$ )
             | \w+ [ \t]+ equs? [ \t]+ [\w$%"(]
           )""",
    _FLAGS,
)
_BLOCK_COMMENT = re.compile(rb"^[ \t]*/\*.*?\*/", re.MULTILINE | re.DOTALL)


def is_rgbds(text: bytes) -> bool:
    """`text` has no byte-order mark. A file that both can assemble is sdasgb's."""
    return not is_sdas(text) and bool(_RGBDS.search(_code(text)))


def is_sdas(text: bytes) -> bool:
    return bool(_SDAS.search(_code(text)))


def _code(text: bytes) -> bytes:
    return _BLOCK_COMMENT.sub(b"", text) if b"/*" in text else text
