"""Warns when variables in the cartridge's RAM have moved since the `.sav` beside the ROM was made.

A save does not say which ROM wrote it. So each link leaves a note, `NAME.sav.note`, of where it put
those variables and of the save that it found. A save that differs at the next link is the work of
the ROM in between. The note is no step's output, since those go when a build fails.
"""

import hashlib
import json
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from cartsmith.base.errors import Problem
from cartsmith.base.files.atomic import write_if_changed
from cartsmith.engine.state.clean import SAVE_NOTE
from cartsmith.toolchain.check_names import SAVE_MOVED

# The bank and the address of each variable, by its name in the source.
Layout = Mapping[str, tuple[int, int]]

_NAMED = 3
# Every cartridge's RAM is a multiple of the one, and no larger than the other.
_SMALLEST_RAM, _LARGEST_RAM = 256, 128 * 1024


class _Note(NamedTuple):
    in_rom: Layout
    save_digest: str
    in_save: Layout


def check_saves(
    roms: Iterable[Path], layout: Layout, silence: Collection[str]
) -> tuple[list[Problem], list[Path]]:
    """For a link that has succeeded. Returns the warnings, and the saves that they depend on.

    Other saves are no inputs of the link, so playing does not make the ROM out of date.
    """
    warnings, saves = [], []
    for save in dict.fromkeys(rom.with_suffix(".sav") for rom in roms):
        in_save = _update_note(save, layout)
        moved = [
            name
            for name, place in in_save.items()
            if layout.get(name, place) != place and name.partition("@")[0] not in silence
        ]
        if moved and SAVE_MOVED not in silence:
            saves.append(save)  # Even one that has gone, since it may be put back.
            if save.is_file():
                warnings.append(_warning(save, moved, in_save, layout))
    return warnings, saves


def _update_note(save: Path, layout: Layout) -> Layout:
    """Returns the layout of the last save that was seen, or an empty one if that is not known."""
    file = save.with_suffix(SAVE_NOTE)
    if not (layout or file.exists()):
        return {}
    note = _read_note(file) or _Note(layout, "", {})
    if (digest := _digest(save)) and digest != note.save_digest:
        note = note._replace(save_digest=digest, in_save=note.in_rom)
    write_if_changed(file, json.dumps(note._replace(in_rom=layout)))
    return note.in_save


def _read_note(file: Path) -> _Note | None:
    try:
        in_rom, digest, in_save = json.loads(file.read_bytes())
        return _Note(_as_layout(in_rom), digest, _as_layout(in_save))
    except (OSError, ValueError, TypeError, AttributeError):
        return None


def _as_layout(places: Mapping[str, list[int]]) -> Layout:
    return {name: (int(bank), int(address)) for name, (bank, address) in places.items()}


def _digest(save: Path) -> str | None:
    """Of the RAM alone. An emulator adds the time to a clock's save whenever it closes."""
    try:
        with save.open("rb") as stream:
            data = stream.read(_LARGEST_RAM)
    except OSError:
        return None
    return hashlib.sha256(data[: len(data) - len(data) % _SMALLEST_RAM]).hexdigest()


def _warning(save: Path, moved: list[str], before: Layout, now: Layout) -> Problem:
    has_banks = any(before[name][0] or now[name][0] for name in moved)

    def shown(place: tuple[int, int]) -> str:
        return f"${place[1]:04X}" + f" in bank {place[0]}" * has_banks

    named = sorted(moved, key=before.__getitem__)[:_NAMED]
    moves = ", ".join(f"{name} from {shown(before[name])} to {shown(now[name])}" for name in named)
    more = f", and {len(moved) - _NAMED} more" * (len(moved) > _NAMED)
    return Problem.warning(
        f"variables in the cartridge's RAM have moved since this save was made: {moves}{more}",
        save,
        hint="the game would misread it, and players' saves too. Put new variables after the old "
        "ones; or, if no save must be kept, delete this one",
        check=SAVE_MOVED,
    )
