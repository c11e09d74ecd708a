"""The names in C that a map takes from Tiled, none of which may be taken already."""

from pathlib import Path

from cartsmith.base.errors import CartsmithError, Problem
from cartsmith.codegen.data import NamedData
from cartsmith.codegen.names import c_suffix

_HINT = "rename it in Tiled"
# These are added later.
RESERVED = ("object_t", "room_t", "tiles_info", "CS_TILES", "UNPACK", "UNPACK_VRAM")


class Names:
    """It knows the arrays that `data` has when it is made, and whatever names it gives out."""

    def __init__(self, data: NamedData, warnings: list[Problem]) -> None:
        self._data, self._warnings = data, warnings
        self._taken = {name for array in data.all_arrays for name in (array.name, *array.aliases)}
        self._taken |= {f"{data.name}_{each}" for each in RESERVED}

    def new(self, suffix: str, what: str, file: Path | str, line: int | None = None) -> str:
        """NAME_SUFFIX as C can spell it."""
        symbol = f"{self._data.name}_{c_suffix(suffix)}"
        if symbol in self._data.macros or symbol in self._taken:
            cause = f"{what} would be {symbol} in C, and that name is taken"
            raise CartsmithError(cause, file=file, line=line, hint=_HINT)
        self._taken.add(symbol)
        return symbol

    def if_free(self, suffix: str, what: str, file: Path | str, line: int | None) -> str | None:
        """As `new`, but a name that is taken is only a warning."""
        try:
            return self.new(suffix, f"{what} is left out: it", file, line)
        except CartsmithError as error:
            self._warnings.append(Problem.warning(error.problems[0].cause, file, line, hint=_HINT))
            return None
