"""How much of a game's code has run."""

from collections.abc import Set
from dataclasses import dataclass
from pathlib import Path

from cartsmith.rom.debug_info import DebugInfo, place_of


@dataclass(frozen=True)
class Coverage:
    files: dict[Path, dict[int, bool]]
    """For each line that has code, whether any of that has run."""
    functions: dict[str, bool]

    @property
    def line_count(self) -> int:
        return sum(map(len, self.files.values()))

    @property
    def reached_count(self) -> int:
        return sum(sum(lines.values()) for lines in self.files.values())

    @property
    def never_entered(self) -> list[str]:
        return [name for name, is_entered in self.functions.items() if not is_entered]


def coverage_of(debug: DebugInfo, reached: Set[int]) -> Coverage:
    files: dict[Path, dict[int, bool]] = {}
    for places, line in debug.code_lines():
        if line.text == "}":  # Its `ret` may be dead code, after a jump to the last function.
            continue
        lines = files.setdefault(line.file, {})
        lines[line.number] = lines.get(line.number, False) or not reached.isdisjoint(places)
    functions: dict[str, bool] = {}
    for each in debug.routines():
        name, is_entered = debug.name_of(each), place_of(each.bank, each.address) in reached
        functions[name] = functions.get(name, False) or is_entered
    return Coverage(dict(sorted(files.items())), functions)
