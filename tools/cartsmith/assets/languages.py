"""The languages in which a toolchain can take its assets."""

from collections.abc import Callable
from typing import NamedTuple

from cartsmith.codegen import rgbds_source, source
from cartsmith.codegen.data import NamedData


class Language(NamedTuple):
    """`forwarding_header` also takes the header's folder. Without `structs`, it has none."""

    header_suffix: str
    source_suffix: str
    header: Callable[[NamedData], str]
    forwarding_header: Callable[[NamedData, str], str]
    source: Callable[..., str]
    structs: Callable[[NamedData], str] | None = None


C, RGBASM = "C", "RGBDS assembly"
LANGUAGES = {
    C: Language(
        ".h", ".s", source.header, source.forwarding_header, source.assembly, source.c_source
    ),
    RGBASM: Language(
        ".inc", ".asm", rgbds_source.header, rgbds_source.forwarding_header, rgbds_source.source
    ),
}
