"""How to tell the data and pictures that `cartsmith gfx` and rgbgfx write from a person's."""

import re
from pathlib import Path

from PIL import Image

from cartsmith.base.errors import CartsmithError
from cartsmith.base.files.file_kinds import kind_of_file, start_of
from cartsmith.base.files.outputs import Form
from cartsmith.gfx.read.formats import format_of
from cartsmith.gfx.read.loading import load_picture
from cartsmith.gfx.read.png import is_artwork

# After the header, rgbgfx notes that a colour has 5 bits a channel. An editor drops that chunk.
_RGBGFX_COLORS = re.compile(rb"\x89PNG.{33}sBIT\x05\x05\x05", re.DOTALL)
# Its greys have 1 or 2 bits and no other chunk, but so has an artist's PNG after optipng.
_BARE_GREYS = re.compile(rb"\x89PNG.{20}[\x01\x02]\0.{11}IDAT", re.DOTALL)


def _is_made_picture(path: Path) -> bool:
    start = start_of(path)
    return bool(_RGBGFX_COLORS.match(start) or (format_of(start) and not is_artwork(path)))


def _is_data(path: Path) -> bool:
    return kind_of_file(path) is None


# These cross to worker processes, which a lambda cannot.
DATA = Form("converted data", _is_data)
PICTURE = Form("a picture", _is_made_picture)


def _shades(image: Image.Image) -> bytes:
    """As the hardware has them, with 5 bits a channel."""
    return image.convert("RGBA").point(lambda value: value >> 3).tobytes()


def picture_of(image: Image.Image) -> Form:
    """For -r, which may also replace rgbgfx's greys if they have the same pixels."""

    def is_earlier_output(path: Path) -> bool:
        if not _BARE_GREYS.match(start_of(path)):
            return _is_made_picture(path)
        try:
            old = load_picture(path).image
        except CartsmithError:
            return False
        return old.size == image.size and _shades(old) == _shades(image)

    return Form(PICTURE.noun, is_earlier_output)
