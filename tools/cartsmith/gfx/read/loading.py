"""Opens a picture's file, and hands it to the reader of its format.

A plain PNG is the common case, so the other readers are imported only when they are needed.
"""

from pathlib import Path
from typing import BinaryIO

from cartsmith.base.errors import CartsmithError
from cartsmith.base.warned import keeping_warnings
from cartsmith.gfx.model.options import Options
from cartsmith.gfx.model.picture import Picture
from cartsmith.gfx.read.formats import SIGNATURE_BYTES, format_of, unknown_format
from cartsmith.gfx.read.png import read_png

# For a GIF or an Aseprite file, which is read whole.
_MAX_BYTES = 32 << 20


def load_picture(path: Path | str, options: Options | None = None) -> Picture:
    """`options` decide what becomes of several frames. Without them, only the first is read."""
    try:
        with Path(path).open("rb") as stream:
            return read_picture(stream, path, options)
    except OSError as error:
        raise CartsmithError(f"cannot read it: {error.strerror}", file=path) from error


def read_picture(stream: BinaryIO, file: Path | str, options: Options | None = None) -> Picture:
    start = stream.read(SIGNATURE_BYTES)
    match format_of(start):
        case "png":
            png = read_png(stream, file)
            if b"acTL" not in png.chunks:
                return png.picture
            from cartsmith.gfx.read.apng import read_apng

            clip = read_apng(png)
        case "gif":
            from cartsmith.gfx.read.gif import read_gif

            clip = read_gif(start + _rest(stream, file), file)
        case "aseprite":
            from cartsmith.gfx.read.aseprite.drawing import read_aseprite

            clip = read_aseprite(start + _rest(stream, file), file)
        case None:
            raise unknown_format(start + stream.read(32), file)
    from cartsmith.gfx.read.frame_strip import picture_of

    with keeping_warnings(lambda: clip.still.warnings):
        return picture_of(clip, options)


def _rest(stream: BinaryIO, file: Path | str) -> bytes:
    data = stream.read(_MAX_BYTES)
    if len(data) == _MAX_BYTES:
        cause = f"the file is past the limit of {_MAX_BYTES >> 20} MiB"
        raise CartsmithError(cause, file=file, hint="delete its reference layers, or split it")
    return data
