"""Reads text as people save it: UTF-8, UTF-16 or UTF-32, with any line ending."""

import codecs
import re
from pathlib import Path

from cartsmith.base.errors import CartsmithError

MAX_BYTES = 1024 * 1024

# UTF-32 comes first because its little-endian mark starts with UTF-16's.
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_LINE_ENDING = re.compile(r"\r\r?\n|\r")
_CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ufffe\uffff]")
_BYTE_ORDER_MARK = "\ufeff"
_DOS_END_OF_FILE = "\x1a"
_SAVE_AS_UTF8 = "save it as plain text, in UTF-8"


def read_text(path: Path, max_bytes: int = MAX_BYTES) -> str:
    """The file's text, with "\\n" ending its lines and no byte-order mark."""
    try:
        with path.open("rb") as stream:
            data = stream.read(max_bytes + 1)
    except OSError as error:
        raise CartsmithError(f"cannot read it: {error.strerror}", file=path) from error
    if len(data) > max_bytes:
        raise CartsmithError(f"the file is over the limit of {max_bytes:,} bytes", file=path)
    return decode_text(data, path)


def decode_text(data: bytes, file: Path | str) -> str:
    """As `read_text`, for bytes already read from `file`."""
    encoding = _encoding_of(data)
    try:
        text = _tidy(data.decode(encoding))
    except UnicodeDecodeError as error:
        # A Windows code page cannot be told from another, so guessing could misread a name.
        raise CartsmithError(
            f"byte 0x{data[error.start]:02X} is not {encoding.upper()} text",
            file=file,
            line=_tidy(data[: error.start].decode(encoding)).count("\n") + 1,
            hint=_SAVE_AS_UTF8,
        ) from error
    if control := _CONTROL_CHARACTER.search(text):
        raise CartsmithError(
            f"the control character U+{ord(control[0]):04X} is not text",
            file=file,
            line=text.count("\n", 0, control.start()) + 1,
            hint=f"delete the character, or {_SAVE_AS_UTF8}",
        )
    return text


def _encoding_of(data: bytes) -> str:
    for mark, encoding in _BYTE_ORDER_MARKS:
        if data.startswith(mark):
            return encoding
    # Without a mark, UTF-16 shows in the zero half of a first character that is ASCII.
    match list(data[:2]):
        case [first, 0] if first:
            return "utf-16-le"
        case [0, second] if second:
            return "utf-16-be"
    return "utf-8"


def _tidy(text: str) -> str:
    # Joining two files leaves a mark in the middle, so all of them go.
    return _LINE_ENDING.sub("\n", text.replace(_BYTE_ORDER_MARK, "")).rstrip(_DOS_END_OF_FILE)
