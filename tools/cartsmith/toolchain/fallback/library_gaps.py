"""The parts of standard C that a game may expect, and GBDK's library lacks."""

import re

_FLOATS = (
    r"___(fs\w+|\w+2fs)|_atof|(math|float)\.h"
    r"|_(a?(sin|cos|tan)h?|atan2|sqrt|pow|exp|log|log10|fabs|floor|ceil|fmod)f"
)
_FUNCTIONS = (
    r"_(v?snprintf|vs?printf|s?scanf|str(r?chr|str|tok|dup|c?spn|pbrk|tou?l)|memchr"
    r"|is(alnum|xdigit|punct|print|graph|cntrl))"
)
_GAPS = {
    _FLOATS: (
        "GBDK has no floats",
        "use whole numbers, in sixteenths for example; a constant such as 1.5 is a float too",
    ),
    r"__\w+longlong": ("GBDK has no arithmetic for `long long`", "use 32 bits at most"),
    "_srand": ("GBDK's library has no srand", "use initrand, from <rand.h>"),
    _FUNCTIONS: ("GBDK's library has no {name}", "write a version of your own"),
}


def gap_for(name: str) -> tuple[str, str] | None:
    """The cause and the cure, for a header or a name of the linker's that was not found."""
    for names, (cause, cure) in _GAPS.items():
        if re.fullmatch(names, name):
            return cause.format(name=name.removeprefix("_")), cure
    return None
