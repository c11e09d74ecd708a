"""What the readers of pictures share: how a format is recognised, its limits, and its errors."""

import struct
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal

from cartsmith.base.errors import CartsmithError

MAX_PIXELS = 4096 * 4096
MAX_FILE_FRAMES = 4096
SIGNATURE_BYTES = 8

_OTHER_FORMATS = {
    b"\xff\xd8\xff": "a JPEG",
    b"BM": "a BMP",
    b"RIFF": "a WebP",
    b"8BPS": "a Photoshop file",
    b"gimp xcf": "a GIMP file",
    b"II*\0": "a TIFF",
    b"MM\0*": "a TIFF",
    b"ASEF": "an Adobe swatch file",
    b"version https://git-lfs": "a Git LFS pointer",
}
_HINTS = {
    "a JPEG": "JPEG blurs colours, and converting it keeps the blur: export the original as PNG",
    "a Git LFS pointer": "run `git lfs pull`",
}


class DamagedError(Exception):
    """Says how a file is damaged. `naming_damage` adds which file."""


class Cursor:
    """Reads through bytes, and raises DamagedError at their end. Numbers are little-endian."""

    def __init__(self, data: bytes) -> None:
        self._data, self._place = data, 0

    def take(self, count: int) -> bytes:
        start, self._place = self._place, self._place + count
        if count < 0 or self._place > len(self._data):
            raise DamagedError("it ends early, or a length in it is wrong")
        return self._data[start : self._place]

    def numbers(self, layout: str) -> tuple[Any, ...]:
        return struct.unpack(f"<{layout}", self.take(struct.calcsize(f"<{layout}")))

    def rest(self) -> bytes:
        return self.take(len(self._data) - self._place)


def format_of(start: bytes) -> Literal["png", "gif", "aseprite"] | None:
    if start.startswith(b"\x89PNG\r\n\x1a\n"):
        return "png"
    if start.startswith((b"GIF87a", b"GIF89a")):
        return "gif"
    return "aseprite" if start[4:6] == b"\xe0\xa5" else None


def unknown_format(start: bytes, file: Path | str) -> CartsmithError:
    if not start:
        return CartsmithError("the file is empty", file=file, hint="export it again")
    if start[1:4] == b"PNG":
        return _damaged("PNG", "it was cut short, or copied as text", file)
    found = next((name for magic, name in _OTHER_FORMATS.items() if start.startswith(magic)), "")
    wanted = "a PNG, a GIF or an Aseprite file"
    return CartsmithError(
        f"this is {found}, not {wanted}" if found else f"this is not {wanted}",
        file=file,
        hint=_HINTS.get(found, "export it as PNG; renaming a file does not convert it"),
    )


@contextmanager
def naming_damage(noun: str, file: Path | str) -> Iterator[None]:
    try:
        yield
    except DamagedError as error:
        raise _damaged(noun, str(error), file) from error


def check_size(size: tuple[int, int], file: Path | str, what: str = "the picture") -> None:
    if size[0] * size[1] > MAX_PIXELS:
        raise CartsmithError(
            f"{what} is {size[0]}x{size[1]}, past the limit of {MAX_PIXELS:,} pixels (4096x4096)",
            file=file,
            hint="export it at 100%, or split it",
        )


def check_frame_count(count: int, file: Path | str) -> None:
    if count > MAX_FILE_FRAMES:
        cause = f"it has more frames than the limit of {MAX_FILE_FRAMES:,}"
        raise CartsmithError(cause, file=file, hint="split it")


def _damaged(noun: str, how: str, file: Path | str) -> CartsmithError:
    return CartsmithError(f"the {noun} is damaged: {how}", file=file, hint="export it again")
