"""Makes a name in C of any text, such as a file's name.

Different texts can give the same name (`a-b` and `a b`), so a caller with several must check.
"""

import re
import unicodedata
import zlib

LONGEST_NAME = 48

# C's keywords, SDCC's own, and the macros of the standard headers that generated code includes.
_RESERVED = r"""(?x)
    alignas|alignof|asm|auto|bool|break|case|char|const|constexpr|continue|default|do|double
    |else|enum|extern|false|float|for|goto|if|inline|int|long|nullptr|register|restrict|return
    |short|signed|sizeof|static|static_assert|struct|switch|thread_local|true|typedef|typeof
    |typeof_unqual|union|unsigned|void|volatile|while|NULL|TRUE|FALSE|u?int(8|16|32|64)_t
    |_(Alignas|Alignof|Atomic|BitInt|Bool|Complex|Generic|Imaginary|Noreturn|Pragma)
    |_(Static_assert|Thread_local)
    |__(addressmod|asm|at|banked|critical|endasm|interrupt|naked|nonbanked|reentrant|sfr)"""
# Latin letters that Unicode does not take apart into a plain letter and an accent.
_SPELLINGS = {"ß": "ss", "æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th"}


def c_prefix(text: str) -> str:
    """A start for longer names, as `hero` is for `hero_tiles`. It may be a keyword.

    As in png2asset, a valid name stays as it is and a dash becomes `_`. So does any other mark or
    space. Accents are dropped, other alphabets are spelled by number (`u52c7`), a leading digit
    gets `_` before it, and a name that is too long is cut and ends in a checksum of the whole.
    """
    # macOS stores an accent apart from its letter; composing gives one name on every system.
    name = "".join(map(_spelled, unicodedata.normalize("NFC", text)))
    if not name or name[0].isdigit():
        name = f"_{name}"
    if len(name) > LONGEST_NAME:
        checksum = f"_{zlib.crc32(name.encode()):08x}"
        name = name[: LONGEST_NAME - len(checksum)] + checksum
    return name


def c_suffix(text: str) -> str:
    """What follows `NAME_` in a longer name: as `c_prefix`, but it may start with a digit."""
    return c_prefix(f"_{text}")[1:]


def c_name(text: str) -> str:
    """A name that can stand alone: as `c_prefix`, but a keyword gets `_` after it."""
    name = c_prefix(text)
    return f"{name}_" if re.fullmatch(_RESERVED, name) else name


def _spelled(character: str) -> str:
    if spelling := _SPELLINGS.get(character.lower()):
        return spelling.upper() if character.isupper() else spelling
    parts = unicodedata.normalize("NFKD", character)
    plain = "".join(part for part in parts if not unicodedata.combining(part))
    if plain.isascii():
        return re.sub(r"\W", "_", plain)
    is_mark_or_space = unicodedata.category(character)[0] in "PZ"
    return "_" if is_mark_or_space else f"u{ord(character):04x}"
