"""Reads text as people save it: UTF-8, UTF-16 or UTF-32, with any line ending."""

import json
import re
from pathlib import Path

from cartsmith.base.errors import CartsmithError

MAX_BYTES = 1024 * 1024
SAVE_AS_UTF8 = "save it as plain text, in UTF-8"
# What `decode` leaves in place of a byte that is not text, such as a Windows code page's "é".
STRAY = "\N{REPLACEMENT CHARACTER}"

_LINE_ENDING = re.compile(r"\r\r?\n|\r")
_CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ufffe\uffff]")
_BYTE_ORDER_MARK = "\ufeff"
_DOS_END_OF_FILE = "\x1a"


def read_bytes(path: Path, max_bytes: int = MAX_BYTES) -> bytes:
    try:
        with path.open("rb") as stream:
            data = stream.read(max_bytes + 1)
    except OSError as error:
        raise CartsmithError(f"cannot read it: {error.strerror}", file=path) from error
    if len(data) > max_bytes:
        raise CartsmithError(f"the file is over the limit of {max_bytes:,} bytes", file=path)
    return data


def decode(data: bytes) -> str:
    """The text, with "\\n" ending its lines and no byte-order mark. It refuses nothing."""
    text = data.decode(json.detect_encoding(data), "replace")
    # Joining two files leaves a mark in the middle.
    return _LINE_ENDING.sub("\n", text.replace(_BYTE_ORDER_MARK, "")).rstrip(_DOS_END_OF_FILE)


def read_text(path: Path, max_bytes: int = MAX_BYTES) -> str:
    return checked_text(read_bytes(path, max_bytes), path)


def checked_text(data: bytes, file: Path | str, *, allow_stray: bool = False) -> str:
    """As `decode`, but refuses what is not text. A caller that skips comments can allow `STRAY`."""
    text = decode(data)
    if not allow_stray and STRAY in text:
        raise stray_error(file, text.count("\n", 0, text.index(STRAY)) + 1)
    if control := _CONTROL_CHARACTER.search(text):
        raise CartsmithError(
            f"the control character U+{ord(control[0]):04X} is not text",
            file=file,
            line=text.count("\n", 0, control.start()) + 1,
            hint=f"delete the character, or {SAVE_AS_UTF8}",
        )
    return text


def stray_error(file: Path | str, line: int) -> CartsmithError:
    # One Windows code page cannot be told from another, so a guess could misread a name.
    cause = "a character here is damaged, or is not UTF-8"
    return CartsmithError(cause, file=file, line=line, hint=SAVE_AS_UTF8)
