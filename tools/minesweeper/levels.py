"""levels.yaml: read, checked, and handed to the templates of the level table and size limits."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from cartsmith import yamlfile
from cartsmith.errors import CartsmithError
from cartsmith.yamlfile import Node, shown
from minesweeper.limits import CARTRIDGE, HOST, MIN_SIDE
from minesweeper.model.no_guess import is_too_dense

MAX_LEVELS = 16
MAX_NAME_LENGTH = 12
WIN_RULES = ("open", "flag", "either")

_ASSETS_FILE = Path("assets", "assets.yaml")
_FONT_ASSET = "font"

# It deals sample boards, and each template asks again.
_is_too_dense = cache(is_too_dense)


@dataclass(frozen=True)
class Level:
    name: str
    width: int
    height: int
    mines: int


@dataclass(frozen=True)
class LevelsFile:
    win: str
    no_guess: bool
    levels: tuple[Level, ...]

    def named(self, name: str) -> Level:
        """The level of this name, typed in any case."""
        for level in self.levels:
            if _compared(level.name) == _compared(name):
                return level
        names = ", ".join(level.name for level in self.levels)
        raise CartsmithError(f"there is no level {shown(name)}", hint=f"the levels are {names}")


def read_levels(path: Path, font: str | None = None) -> LevelsFile:
    """With `font`, the characters that it can draw, also checks the levels for the cartridge."""
    with yamlfile.read(path) as root:
        top = root.fields("win", "no_guess", "levels")
        win = top["win"].choice(WIN_RULES, default="either")
        no_guess = top["no_guess"].boolean(default=False)
        nodes = top["levels"].items()
        if top["levels"].ok and not 1 <= len(nodes) <= MAX_LEVELS:
            top["levels"].problem(f"there must be 1 to {MAX_LEVELS} levels, not {len(nodes)}")
        name_lines: dict[str, int] = {}
        no_guessing = no_guess and font is not None and top["levels"].ok
        levels = tuple(_read_level(node, font, no_guessing, name_lines) for node in nodes)
    return LevelsFile(win, no_guess, levels)


def template_context(path: Path) -> dict[str, object]:
    """What gb/templates sees of the levels.yaml at `path`, in a project's root."""
    file = read_levels(path, _font_characters(path.parent / _ASSETS_FILE))
    return {
        "win": file.win,
        "no_guess": file.no_guess,
        "levels": file.levels,
        "cartridge_limits": CARTRIDGE,
        "host_limits": HOST,
    }


def _font_characters(assets_file: Path) -> str:
    # Imported here so that the terminal game starts without the picture pipeline.
    from cartsmith.assets import load_manifest

    for asset in (asset for job in load_manifest(assets_file) for asset in job.assets):
        if asset.name == _FONT_ASSET and asset.characters is not None:
            return asset.characters
    raise CartsmithError(f"level names need a font named '{_FONT_ASSET}'", file=assets_file)


def _read_level(node: Node, font: str | None, no_guess: bool, name_lines: dict[str, int]) -> Level:
    fields = node.fields("name", "width", "height", "mines")
    name = _read_name(fields["name"], font, name_lines)
    width = fields["width"].integer(MIN_SIDE, CARTRIDGE.width)
    height = fields["height"].integer(MIN_SIDE, CARTRIDGE.height)
    if fields["width"].ok and fields["height"].ok:
        cells = width * height
        hint = f"a {width}x{height} board has {cells} cells, and one must be safe"
    else:
        cells, hint = CARTRIDGE.width * CARTRIDGE.height, None
    mines = fields["mines"].integer(1, cells - 1, hint=hint)
    size_is_legal = all(fields[key].ok for key in ("width", "height", "mines"))
    if no_guess and size_is_legal and _is_too_dense(width, height, mines):
        fields["mines"].problem(
            f"the level {shown(name)} is too dense for 'no_guess: true': some deals of {mines} "
            f"mines on {width}x{height} find no board that needs no guess",
            "use fewer mines or a larger board, or set 'no_guess: false'",
        )
    return Level(name, width, height, mines)


def _read_name(node: Node, font: str | None, name_lines: dict[str, int]) -> str:
    name = node.text().strip(" ")
    if not node.ok:
        return name
    if not name:
        node.problem("the name is blank")
    elif _compared(name) in name_lines:
        first = name_lines[_compared(name)]
        node.problem(f"the name {shown(name)} is repeated", f"line {first} has it too")
    name_lines.setdefault(_compared(name), node.line)
    if len(name) > MAX_NAME_LENGTH:
        node.problem(
            f"the name {shown(name)} has {len(name)} characters, and the screen has room for "
            f"{MAX_NAME_LENGTH}"
        )
    # The cartridge stores a name as one ASCII byte a character.
    lacking = [
        c for c in dict.fromkeys(name) if font is not None and not (c in font and c.isascii())
    ]
    if lacking:
        listed = ", ".join(f"{shown(c)} (U+{ord(c):04X})" for c in lacking[:MAX_NAME_LENGTH])
        node.problem(
            f"the font lacks {listed}, in the name {shown(name)}",
            "use the English letters, digits and punctuation of the font",
        )
    return name


def _compared(name: str) -> str:
    return name.strip().casefold()
