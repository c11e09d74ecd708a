"""Cartridge images and what describes them: headers, symbol files and memory maps."""

from cartsmith.rom.header import Header, Mapper, Target

__all__ = ["Header", "Mapper", "Target"]
