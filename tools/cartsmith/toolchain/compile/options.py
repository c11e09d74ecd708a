"""What a project tells the compiler and the assembler."""

from pathlib import Path
from typing import NamedTuple

from cartsmith.toolchain.compile.object_cache import Cache


class CompileOptions(NamedTuple):
    """`root` is the project's folder. The compiler works there and is given paths relative to it,
    so `__FILE__` is the same wherever the project is, and `.incbin` paths count from there.

    `defines` are for C alone. `flags` may be spelt SDCC's way or lcc's, on either toolchain.
    Without a `cache`, every source is compiled whole.
    """

    root: Path
    includes: tuple[Path, ...] = ()
    defines: tuple[tuple[str, str], ...] = ()
    flags: tuple[str, ...] = ()
    debug: bool = False
    cache: Cache | None = None
