"""Reads text as people save it: UTF-8, UTF-16 or UTF-32, with any line ending."""

import codecs
import re
from pathlib import Path

from cartsmith.base.errors import CartsmithError

MAX_BYTES = 1024 * 1024
SAVE_AS_UTF8 = "save it as plain text, in UTF-8"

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
# A stray byte's stand-in is a private-use character that ends in that byte.
_STAND_INS = {0xDC00 + byte: 0x10FE00 + byte for byte in range(0x80, 0x100)}
_STAND_IN = re.compile("[\U0010fe80-\U0010feff]")


def read_bytes(path: Path, max_bytes: int = MAX_BYTES) -> bytes:
    try:
        with path.open("rb") as stream:
            data = stream.read(max_bytes + 1)
    except OSError as error:
        raise CartsmithError(f"cannot read it: {error.strerror}", file=path) from error
    if len(data) > max_bytes:
        raise CartsmithError(f"the file is over the limit of {max_bytes:,} bytes", file=path)
    return data


def read_text(path: Path, max_bytes: int = MAX_BYTES) -> str:
    """The file's text, with "\\n" ending its lines and no byte-order mark."""
    return decode_text(read_bytes(path, max_bytes), path)


def decode_text(data: bytes, file: Path | str, *, keep_stray_bytes: bool = False) -> str:
    """As `read_text`, for bytes already read from `file`.

    With `keep_stray_bytes`, a byte that is not UTF-8 becomes a stand-in. The caller may skip it, as
    in a comment, and must give all other text to `refuse_stray_bytes`.
    """
    encoding = encoding_of(data)
    try:
        text = _tidy(data.decode(encoding))
    except UnicodeDecodeError as error:
        if not (keep_stray_bytes and encoding == "utf-8"):
            line = _tidy(data[: error.start].decode(encoding)).count("\n") + 1
            raise _not_text(data[error.start], encoding, file, line) from error
        text = _tidy(data.decode(encoding, "surrogateescape").translate(_STAND_INS))
    if control := _CONTROL_CHARACTER.search(text):
        raise CartsmithError(
            f"the control character U+{ord(control[0]):04X} is not text",
            file=file,
            line=text.count("\n", 0, control.start()) + 1,
            hint=f"delete the character, or {SAVE_AS_UTF8}",
        )
    return text


def refuse_stray_bytes(text: str, file: Path | str, line: int) -> None:
    if not text.isascii() and (stray := _STAND_IN.search(text)):
        raise _not_text(ord(stray[0]) & 0xFF, "utf-8", file, line)


def _not_text(byte: int, encoding: str, file: Path | str, line: int) -> CartsmithError:
    # A Windows code page cannot be told from another, so guessing could misread a name.
    cause = f"byte 0x{byte:02X} is not {encoding.upper()} text"
    return CartsmithError(cause, file=file, line=line, hint=SAVE_AS_UTF8)


def encoding_of(data: bytes) -> str:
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
