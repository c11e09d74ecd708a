"""GB Studio's sheets: 16 by 14 cells, with the characters of Windows-1252 from the space on.

NAME.json beside NAME.png may give cells to other characters: {"mapping": {"ą": 185}}.
"""

import json
import unicodedata
from collections.abc import Sequence
from pathlib import Path

from cartsmith.base.errors import CartsmithError
from cartsmith.base.text.textfile import read_text
from cartsmith.base.text.yamlfile import shown
from cartsmith.gfx.model.options import ASCII
from cartsmith.gfx.model.picture import Picture

_SIZE = 128, 112
_BELOW_ASCII = 0, 48, *_SIZE
_CODES = range(32, 256)
# A code that stands for no character keeps its cell, as a further space.
CHARACTERS = "".join(bytes([code]).decode("cp1252", "ignore") or " " for code in _CODES)
CHARACTERS = CHARACTERS.replace("\x7f", " ")


def is_gb_studios(picture: Picture) -> bool:
    """A sheet of that size with nothing drawn below ASCII is an ordinary one."""
    return picture.image.size == _SIZE and not picture.image.crop(_BELOW_ASCII).getcolors(1)


def filler_of(cells: Sequence[Sequence[int]]) -> Sequence[int] | None:
    """The pattern in the cells that nobody has drawn, as most of those without a character show."""
    spare = [cells[n] for n, character in enumerate(CHARACTERS) if n and character == " "]
    filler = max(spare, key=spare.count)
    is_filler = 2 * spare.count(filler) > len(spare) and filler not in cells[: len(ASCII)]
    return filler if is_filler else None


def read_mapping(file: Path) -> dict[str, int | None]:
    """Each character's cell. It is None for a character whose cell was given to another."""
    if not file.is_file():
        return {}
    try:
        document = json.loads(read_text(file))
    except json.JSONDecodeError as error:
        raise CartsmithError(f"it is not JSON: {error.msg}", file=file, line=error.lineno) from None
    mapping = document.get("mapping") if isinstance(document, dict) else None
    cells: dict[str, int | None] = {}
    for typed, value in mapping.items() if isinstance(mapping, dict) else ():
        character = unicodedata.normalize("NFC", typed)
        codes = value if isinstance(value, list) else [value]
        if len(character) != 1 or len(codes) != 1:
            continue  # A word for an icon, or several cells for one character.
        if type(codes[0]) is not int or codes[0] not in _CODES:
            cause = f"{shown(typed)} must map to a number from 32 to 255, not {shown(str(value))}"
            raise CartsmithError(cause, file=file)
        cells[character] = _CODES.index(codes[0])
    # GB Studio would draw the new letter for the old one. ASCII's may be shared, as 'a' for 'A'.
    taken = {CHARACTERS[cell] for cell in cells.values() if cell and cell >= len(ASCII)}
    return {character: None for character in sorted(taken) if character != " "} | cells
