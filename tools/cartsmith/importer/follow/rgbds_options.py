"""Reads the command lines of RGBDS's programs, as any release from 0.3 to 1.0 takes them."""

import getopt
import re
from collections.abc import Sequence

from cartsmith.importer.model.commands import Option, UnreadableError
from cartsmith.toolchain.compile.rgbds.program import installed_rgbds

# Each option is its letter and its long name, which ends in = if it takes a value.
_SHARED = "V:version v:verbose w:no-warnings W:warning= :color= :help"
_OPTIONS = {
    "rgbasm": "B:backtrace= b:binary-digits= D:define= E:export-all g:gfx-chars= H:nop-after-halt "
    "h:halt-without-nop I:include= i:include-old= L:preserve-ld l:auto-ldh M:dependfile= o:output= "
    "P:preinclude= p:pad-value= Q:q-precision= r:recursion-depth= s:state= X:max-errors= "
    ":MC :MG :MP :MQ= :MT=",
    "rgblink": "B:backtrace= d:dmg l:linkerscript= M:no-sym-in-map m:map= n:sym= O:overlay= "
    "o:output= p:pad= S:scramble= s:smart= t:tiny w:wramx x:nopad",
    "rgbfix": "C:color-only c:color-compatible f:fix-spec= i:game-id= j:non-japanese L:logo= "
    "k:new-licensee= l:old-licensee= m:mbc-type= n:rom-version= O:overwrite o:output= p:pad-value= "
    "r:ram-size= s:sgb-compatible t:title= v:validate",
    "rgbgfx": "A:auto-attr-map a:attr-map= B:background-color= b:base-tiles= C:color-curve "
    "c:colors= D:debug d:depth= F:hardfix f:fix h:horizontal i:input-tileset= L:slice= "
    "l:base-palette= m:mirror-tiles N:nb-tiles= n:nb-palettes= O:group-outputs o:output= "
    "P:auto-palette p:palette= Q:auto-palette-map q:palette-map= r:reverse= s:palette-size= "
    "T:auto-tilemap t:tilemap= u:unique-tiles X:mirror-x x:trim-end= Y:mirror-y Z:columns",
}


def read_options(program: str, arguments: Sequence[str]) -> tuple[list[Option], list[str]]:
    """The options, and the other words."""
    pairs = (each.split(":") for each in f"{_SHARED} {_OPTIONS[program]}".split())
    long_names = {letter or name.rstrip("="): name for letter, name in pairs}
    letters = "".join(k + ":" * n.endswith("=") for k, n in long_names.items() if len(k) == 1)
    # A long name may have a single dash, as -MT mostly has.
    single = {f"-{name.rstrip('=')}" for name in long_names.values()}
    words = [f"-{word}" if word in single else word for word in arguments]
    try:
        found, rest = getopt.gnu_getopt(words, letters, list(long_names.values()))
    except getopt.GetoptError as error:
        raise UnreadableError(f"{program}'s {error.msg}") from error
    names = {f"--{name.rstrip('=')}": key for key, name in long_names.items()}
    options = []
    for typed, value in found:
        name = names.get(typed, typed[1])
        options.append(Option(name, value if long_names[name].endswith("=") else None, typed))
    return options, rest


def is_rgbds_before(release: tuple[int, int]) -> bool:
    """Whether the installed one is. Without one, a build is read as the latest would read it."""
    found = (rgbds := installed_rgbds()) and re.search(r"v(\d+)\.(\d+)", rgbds.version)
    return (int(found[1]), int(found[2])) < release if found else False


def number(text: str | None) -> int | None:
    """As RGBDS reads a flag's value. None if it is no number."""
    text = re.sub("^%", "0b", re.sub(r"^\$", "0x", (text or "").strip()))
    try:
        return int(re.sub(r"^0(?=\d)", "0o", text), 0)
    except ValueError:
        return None
