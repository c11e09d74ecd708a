"""Opens a font's file, and hands it to the reader of its format."""

from pathlib import Path

from cartsmith.base.errors import CartsmithError
from cartsmith.base.text.textfile import read_bytes
from cartsmith.gfx.model.typeface import Typeface, TypefaceOptions, is_sheet
from cartsmith.gfx.read.fonts.drawings import FontFile
from cartsmith.gfx.read.fonts.setting import set_in_line

_MAX_BYTES = 32 << 20
_TRUETYPE_SIGNATURES = b"\0\1\0\0", b"OTTO", b"true", b"ttcf"


def load_typeface(file: Path, options: TypefaceOptions) -> Typeface:
    return set_in_line(_read(file, options), options, file)


def _read(file: Path, options: TypefaceOptions) -> FontFile:
    if is_sheet(file):
        from cartsmith.gfx.read.fonts.sheet import read_sheet
        from cartsmith.gfx.read.loading import load_picture

        return read_sheet(load_picture(file), options)
    data = read_bytes(file, _MAX_BYTES)
    if file.suffix.lower() == ".bdf":
        from cartsmith.gfx.read.fonts.bdf import read_bdf

        return read_bdf(data, file)
    if data.startswith(_TRUETYPE_SIGNATURES):
        from cartsmith.gfx.read.fonts.truetype import read_truetype

        return read_truetype(data, file, options.size)
    hint = "renaming a file does not convert it; if it is in Git LFS, run `git lfs pull`"
    raise CartsmithError("this is not a TrueType or OpenType font", file=file, hint=hint)
