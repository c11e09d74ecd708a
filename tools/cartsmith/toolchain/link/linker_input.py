"""Writes the objects for the linker, in the form that it gets through fastest.

SDCC opens ten areas in every file, and most stay empty. For each, the linker looks through all the
symbols of the game, twice: in a game of 500 files that is most of its time. So empty areas are left
out, and the `R` lines, which name areas by their position, are numbered anew. See object_code.py.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path

from cartsmith.toolchain.objects.object_code import BY_SYMBOL, LONG_MODE
from cartsmith.toolchain.objects.object_file import Object

# Numbering one line anew takes as long as the linker's look at this many symbols.
_SYMBOLS_A_LINE = 200
_AREA_COUNT = re.compile(r"\nH \w+ areas ")
_AREA_WITH_SYMBOLS = re.compile(r"\nA .*(?:\nS .*)*")
_PLACES = re.compile(r"\nR (.*)")


def write_objects(objects: Sequence[Object], folder: Path, debug: bool) -> list[str]:
    """Returns the files' names. They are plain, since the linker's commands cannot hold spaces."""
    texts = list(_texts(objects))
    if not debug:  # Only debug records need a file for each object, to lie beside.
        texts = ["".join(texts)]
    for number, text in enumerate(texts):
        (folder / f"{number}.o").write_bytes(text.encode())
        if debug and (records := objects[number].debug_records):
            (folder / f"{number}.adb").write_text("\n".join(records) + "\n", encoding="utf-8")
    return [f"{number}.o" for number in range(len(texts))]


def _texts(objects: Sequence[Object]) -> Iterator[str]:
    symbols = sum(each.code.count("\nS ") for each in objects)
    # The first mention of an area decides its place among the others, so that one stays.
    seen: set[str] = set()
    for each in objects:
        empty = {
            number
            for number, area in enumerate(each.areas)
            if not (area.size or area.labels or area.fixed_at) and area.name in seen
        }
        seen.update(area.name for area in each.areas)
        pays = len(empty) * symbols > _SYMBOLS_A_LINE * each.code.count("\nR ")
        yield without_areas(each.code, empty) if pays else each.code


def without_areas(code: str, unwanted: set[int]) -> str:
    """The object without those areas; or the same object, if it makes any use of one."""
    areas = list(_AREA_WITH_SYMBOLS.finditer(code))
    kept = tuple(
        number for number, area in enumerate(areas) if number not in unwanted or "\nS " in area[0]
    )
    head, rest = code[: areas[0].start()], code[areas[-1].end() :]
    middle = [area[0] for area in areas]
    if not kept or len(head) + sum(map(len, middle)) + len(rest) != len(code):
        return code
    try:
        rest = _PLACES.sub(lambda line: _renumbered(line[1], kept), rest)
    except (ValueError, IndexError):
        return code
    head = _AREA_COUNT.sub(f"\nH {len(kept):X} areas ", head)
    return "".join([head, *(middle[number] for number in kept), rest])


@lru_cache(maxsize=4096)
def _renumbered(line: str, kept: tuple[int, ...]) -> str:
    places = bytearray.fromhex(line)
    numbers, at = [2], 4
    while at < len(places):
        at += places[at] >= LONG_MODE
        if not places[at] & BY_SYMBOL:
            numbers.append(at + 2)
        at += 4
    for at in numbers:
        places[at : at + 2] = kept.index(places[at] | places[at + 1] << 8).to_bytes(2, "little")
    return f"\nR {places.hex(' ').upper()}"
