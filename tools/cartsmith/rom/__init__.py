"""Cartridge images and what describes them: headers, symbol files and memory maps."""

from typing import TYPE_CHECKING

from cartsmith.rom.header import Header, Mapper, Target

if TYPE_CHECKING:
    from cartsmith.rom.symbols import Symbol, read_symbols
    from cartsmith.rom.usage import Usage, read_map

__all__ = ["Header", "Mapper", "Symbol", "Target", "Usage", "read_map", "read_symbols"]


def __getattr__(name: str) -> object:
    """Imports on first use, so that an edit's compiler starts sooner."""
    if name not in __all__:
        raise AttributeError(name)
    from cartsmith.rom import symbols, usage

    return getattr(symbols if hasattr(symbols, name) else usage, name)
