"""Opens a picture's file, and hands it to the reader of its format."""

from pathlib import Path

from cartsmith.base.errors import CartsmithError
from cartsmith.gfx.picture import Picture
from cartsmith.gfx.png import read_picture


def load_picture(path: Path | str) -> Picture:
    try:
        with Path(path).open("rb") as stream:
            return read_picture(stream, path)
    except OSError as error:
        raise CartsmithError(f"cannot read it: {error.strerror}", file=path) from error
