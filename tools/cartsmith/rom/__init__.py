"""Cartridge images and what describes them: headers, symbol files and memory maps."""

from cartsmith.rom.header import Header, Mapper, Target
from cartsmith.rom.symbols import Symbol, read_symbols
from cartsmith.rom.usage import Usage, read_map

__all__ = ["Header", "Mapper", "Symbol", "Target", "Usage", "read_map", "read_symbols"]
