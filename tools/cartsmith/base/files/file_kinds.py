"""Tells what a file is, from its first bytes and its name."""

import re
from pathlib import Path

from cartsmith.base.text.textfile import decode

_SAMPLE_BYTES = 16 * 1024

# Tiles can start with any bytes, so a signature that is short is left to the suffix.
_SIGNATURES = {
    "a picture": rb"\x89PNG|GIF8[79]a|\xff\xd8\xff[\xe0\xe1].{2}[A-Z]|8BPS|gimp xcf|II\*\0|MM\0\*"
    rb"|RIFF.{4}WEBP|.{4}\xe0\xa5.{6}[\x08\x10\x20]\0|GBO0",
    "a map": rb"GBO1",
    "a palette": rb"JASC-PAL|GIMP Palette|ASEF|RIFF.{4}PAL ",
    "a sound": rb"RIFF.{4}WAVE|Vgm |MThd|OggS|fLaC",
    "a recording": rb"# cartsmith recording",
    "a ROM": rb".{260}\xce\xed\x66\x66\xcc\x0d",
    "an archive": rb"PK\x03\x04|!<arch>|\x1f\x8b\x08[\0\x08]",
    "a program": rb"\x7fELF",
    "a document": rb"%PDF",
}
_BINARY_SUFFIXES = {
    "a picture": ".bmp .jpg .jpeg .pcx .tga",
    "a palette": ".aco .act",
    "a song": ".fur .mod .uge .xm",
    "a font": ".otf .ttf",
    "a program": ".dll .exe",
    "a saved game": ".rtc .sav .srm",
}
_TEXT_SUFFIXES = {
    "a source": ".asm .bat .c .h .inc .j2 .js .mk .py .s .sh .z80 makefile",
    "a map": ".ldtk .tmj .tmx .tsj .tsx .tx .world",
    "a palette": ".gpl .hex",
    "a settings file": ".cfg .flags .ini .json .meta .toml .xml .yaml .yml",
    "a text file": ".csv .html .md .txt",
}
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f\x7f]")
# A tile map may have only printable bytes, but seldom lines of words.
_WORDS = re.compile(r"[\w ,.-]{6}", re.ASCII)
_MARKUP = re.compile(r'\s*(<\?xml|<map |\[?\{\s*"\w+"\s*:)')
_COLOR_TABLE_BYTES = (768, 772)
# Palette memory leaves bit 15 clear, except in the words for an unused and a transparent colour.
_PALETTE_MEMORY = re.compile(rb"(.[\x00-\x7f]|\xff\xff|\x00\x80)*", re.DOTALL)


def start_of(path: Path) -> bytes:
    with path.open("rb", buffering=0) as stream:
        return stream.read(_SAMPLE_BYTES)


def kind_of_file(path: Path) -> str | None:
    """As "a palette". None for bare bytes, as of tiles, a tile map or palette memory."""
    start, suffix = start_of(path), (path.suffix or path.name).lower()
    signed = (kind for kind, signature in _SIGNATURES.items() if re.match(signature, start, re.S))
    if kind := next(signed, None) or _by_suffix(_BINARY_SUFFIXES, suffix):
        return kind
    text = decode(start)
    if kind := _by_suffix(_TEXT_SUFFIXES, suffix):
        # A source with a stray control character is still a source.
        return kind if len(_CONTROL.findall(text)) <= len(text) // 20 else None
    if not _CONTROL.search(text) and (
        ("\n" in text and _WORDS.search(text)) or _MARKUP.match(text)
    ):
        return "a text file"
    is_color_table = len(start) in _COLOR_TABLE_BYTES and not _PALETTE_MEMORY.fullmatch(start)
    return "a palette" if suffix == ".pal" and is_color_table else None


def _by_suffix(suffixes: dict[str, str], suffix: str) -> str | None:
    return next((kind for kind, listed in suffixes.items() if suffix in listed.split()), None)
