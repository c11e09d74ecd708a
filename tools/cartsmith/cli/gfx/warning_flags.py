"""rgbgfx's -W and -w: which warnings are printed, and which of them are errors."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from cartsmith.base.errors import CartsmithError, Problem, Severity
from cartsmith.gfx.model.graphics import Graphics
from cartsmith.gfx.model.picture import Picture
from cartsmith.gfx.model.tiles import TILE_AREA

# Each warning, with the groups that it is in. `picture` is every warning that rgbgfx has no name
# for. Nothing here is obsolete, but rgbgfx's users may name that one.
_GROUPS = {
    "picture": ("all", "everything"),
    "obsolete": ("all", "everything"),
    "trim-nonempty": ("all", "everything"),
    "embedded": ("everything",),
}
_ON_BY_DEFAULT = ("picture", "obsolete")
# What each prefix of a name says: whether the warning is on, and whether it is an error.
_PREFIXES = {"error=": (True, True), "no-error=": (None, False), "no-": (False, None)}


class WarningFlags:
    def __init__(self, flags: Sequence[str], *, quiet: bool) -> None:
        self._quiet = quiet
        self._all_are_errors = False
        self._said: list[tuple[str, bool | None, bool | None]] = []
        self._unknown = []
        for flag in flags:
            prefix = next((prefix for prefix in _PREFIXES if flag.startswith(prefix)), "")
            name = flag.removeprefix(prefix)
            if flag in ("error", "no-error"):
                self._all_are_errors = flag == "error"
            elif name in (*_GROUPS, "all", "everything"):
                self._said.append((name, *_PREFIXES.get(prefix, (True, None))))
            else:
                self._unknown.append(flag)

    def about_flags(self) -> list[Problem]:
        hint = f"the warnings are {', '.join(_GROUPS)}, all and everything"
        unknown = () if self._quiet else self._unknown
        return [Problem.warning(f"-W{flag} is not known", hint=hint) for flag in unknown]

    def to_print(self, name: str, warnings: Iterable[Problem]) -> list[Problem]:
        """Raises instead if they are errors. While `name` is off, `warnings` is not looked at."""
        is_on, is_error = name in _ON_BY_DEFAULT, self._all_are_errors
        # A flag with the warning's own name overrules one with a group's, wherever it stands.
        for names in (_GROUPS[name], (name,)):
            for named, on, error in self._said:
                if named in names:
                    is_on = is_on if on is None else on
                    is_error = is_error if error is None else error
        if self._quiet or not is_on:
            return []
        problems = list(warnings)
        if is_error and (real := [each for each in problems if each.is_warning]):
            raise CartsmithError(
                replace(each, severity=Severity.ERROR, check=f"-Werror={name}") for each in real
            )
        return problems


def embedded_order(picture: Picture, graphics: Graphics) -> Iterator[Problem]:
    options = graphics.options
    given = options.palettes is not None or options.keep_palette_order
    if picture.entries and not given and not options.dmg:
        cause = "the colours are in the order of the file's palette, which may change"
        yield Problem.warning(cause, picture.file, hint="to settle the order, give -c")


def trimmed_art(picture: Picture, graphics: Graphics) -> Iterator[Problem]:
    pixels = b"".join(graphics.tiles)
    if any(pixels[graphics.tile_count * TILE_AREA :]):
        yield Problem.warning("-x leaves out a tile that is not blank", picture.file)
