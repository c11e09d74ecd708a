"""An animated PNG's frames. Numbers are big-endian.

acTL  frames (4 bytes), plays (4; 0 is for ever)
fcTL  sequence number, width, height, x, y (4 each), delay as a fraction of a second (2 and 2),
      disposal, blending (1 each)

The default image is the first frame only if an fcTL chunk comes before it.
"""

import struct
from collections.abc import Iterator
from fractions import Fraction

from cartsmith.gfx.model.clip import Clip
from cartsmith.gfx.read.formats import DamagedError, naming_damage
from cartsmith.gfx.read.patches import Disposal, Patch, painted
from cartsmith.gfx.read.png import Png, decode

_CONTROL = struct.Struct(">4x4I2H2B")
_REPLACE, _BLEND = 0, 1


def read_apng(png: Png) -> Clip:
    """Damage in the animation is found only when its frames are drawn: a still needs none."""
    frames = painted(_patches(png), png.picture.image.size)
    plays = int.from_bytes(png.chunks[b"acTL"][4:8])
    return Clip(png.picture, max(len(png.frames), 1), frames, plays, passes_for_still=True)


def _patches(png: Png) -> Iterator[Patch]:
    file = png.picture.file
    with naming_damage("PNG", file):
        if not png.frames or len(png.frames) != int.from_bytes(png.chunks[b"acTL"][:4]):
            raise DamagedError("it does not have the number of frames that it claims")
        for number, (control, pixels) in enumerate(png.frames, 1):
            if len(control) != _CONTROL.size:
                raise DamagedError(f"frame {number} has no header")
            width, height, x, y, delay, per_second, disposal, blending = _CONTROL.unpack(control)
            inside = x < x + width <= png.header.width and y < y + height <= png.header.height
            if not inside or disposal > max(Disposal) or blending > _BLEND:
                raise DamagedError(f"the header of frame {number} is not valid")
            header = png.header._replace(width=width, height=height)
            picture = decode(header, pixels, png.chunks, file)
            seconds = Fraction(delay, per_second or 100)
            replaces = blending == _REPLACE
            yield Patch(picture, (x, y), seconds, Disposal(disposal), replaces, picture.entries)
