"""What a kind of asset provides, and the list of kinds.

Every build reads the kinds' modules, so each imports its converter only inside `convert` and
`portray`.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from cartsmith.assets.job import Asset, AssetJob
from cartsmith.assets.usage import Trait
from cartsmith.base.errors import CartsmithError, Problem
from cartsmith.base.text.yamlfile import Node
from cartsmith.base.text.yamlkeys import Key, Keys, OneOf
from cartsmith.codegen.data import NamedData
from cartsmith.codegen.names import c_name

# Each of these modules has a tuple, KINDS.
_MODULES = (
    "cartsmith.assets.kinds.picture",
    "cartsmith.assets.kinds.font",
    "cartsmith.assets.kinds.map",
    "cartsmith.assets.kinds.world",
    "cartsmith.assets.kinds.sprites",
    "cartsmith.assets.kinds.sgb_border",
    "cartsmith.assets.kinds.binary",
    "cartsmith.assets.kinds.table",
    "cartsmith.assets.kinds.text",
    "cartsmith.assets.kinds.music",
    "cartsmith.assets.kinds.sound",
)

COMPRESS = Key(
    OneOf(("gb", "rle", "zx0", "best")),
    "Packs the data in that format. `best` takes whichever makes it smallest.",
)


class Entry(NamedTuple):
    """An asset with its keys as they were typed, for problems that involve several entries."""

    asset: Asset
    fields: dict[str, Node]


class Link(NamedTuple):
    """A value in assets.yaml that names an entry, which may be its own.

    That entry must be of one of `kinds`, or by default of any kind that has ids. `other_words` are
    what else could have stood there, for the message about a misspelling.
    """

    node: Node
    kinds: Sequence[str] = ()
    other_words: Sequence[str] = ()


class Targets(NamedTuple):
    """The consoles that the game's ROMs are made for."""

    dmg: bool
    cgb: bool
    sgb: bool = True


class Surroundings(NamedTuple):
    """What an entry's own keys do not tell. `linked` names the entries that any other links to."""

    languages: tuple[str, ...] = ()
    has_mapper: bool = True
    linked: Collection[str] = ()


class Converted(NamedTuple):
    """One asset's data. `read` lists the files that it took besides the entry's own."""

    data: NamedData
    tiles: int = 0
    palettes: int = 0
    warnings: Sequence[Problem] = ()
    read: Sequence[Path] = ()
    saved_bytes: int = 0
    # The format that `compress` gave it.
    compression: str | None = None


class FurtherFiles(NamedTuple):
    """What an asset's own file leads to, as far as can be told before the build.

    Where a file on the way is yet to be made, it may name any file with one of `suffixes`.
    """

    named: Collection[Path] = ()
    suffixes: Collection[str] = ()


class Figure(NamedTuple):
    caption: str
    png: bytes
    zoom: int


class Listing(NamedTuple):
    """A table for the report. A cell is text, or pictures."""

    caption: str
    headings: Sequence[str]
    rows: Sequence[Sequence[str | Sequence[Figure]]]


class Portrait(NamedTuple):
    """How the report shows one asset: a few short facts, and any pictures and tables."""

    facts: Sequence[str]
    figures: Sequence[Figure] = ()
    tables: Sequence[Listing] = ()


class Audition(NamedTuple):
    """How `cartsmith wav` plays one asset, in a ROM of its own.

    `program` is C that defines `void audition_start(void)`, which is called with sound switched on.
    `driver` is a function that the game's sources must supply.
    """

    made: Converted
    program: str
    seconds: float
    driver: str | None = None
    driver_hint: str | None = None


class IllustratedError(CartsmithError):
    """An error that comes with a picture of what is wrong."""

    figure: Figure

    @classmethod
    def of(cls, problems: Iterable[Problem], caption: str, png: bytes) -> "IllustratedError":
        error = cls(problems)
        error.figure = Figure(caption, png, 1)
        return error


class Kind(ABC):
    """`keys` are its own, beside those of every entry. With COMPRESS among them, the arrays that
    it marks as compressible can be compressed. An entry with no `file` reads NAME with the first of
    `suffixes` that exists, and messages call that file a `noun`.
    """

    name: str
    keys: Keys
    suffixes: Sequence[str]
    noun = "file"
    # If False, two such files are an error: a sheet's export often lies beside it, and goes stale.
    takes_first_suffix = True
    # A key that holds what the file would. With it, the asset's `file` is assets.yaml itself.
    inline_key: str | None = None
    # A key that names many files by patterns, in place of `file`. They become `Asset.files`.
    files_key: str | None = None
    # Tried after the entry's name, as in "/*.tmx", if neither key is given and no file is found.
    usual_patterns: Sequence[str] = ()
    # Looked for in the folder of the entry's file and in those above it, for `Asset.nearby`.
    nearby_pattern: str | None = None
    # Whether it has `read_ids`, so that other entries can refer to its rows, lines or rooms.
    has_ids = False
    # What to do when its data is more than a bank holds.
    split_hint = "split the file"

    def name_in_c(self, typed: str) -> str:
        return c_name(typed)

    @abstractmethod
    def read_options(self, fields: dict[str, Node]) -> object:
        """The keys as a frozen dataclass with a field `kind`. It opens no file."""

    def other_files(self, fields: dict[str, Node]) -> Sequence[Node]:
        """Keys that name further files. They are found as `file` is, for `Asset.other_files`."""
        return ()

    def links(self, fields: dict[str, Node]) -> Sequence[Link]:
        """For `Asset.linked` and `Asset.ids_of`. An asset is converted again when the ids of a
        linked entry change, or the files of one that has no ids.
        """
        return ()

    def read_ids(self, asset: Asset) -> Sequence[str]:
        """In the order of their numbers. It may use no link, and must refuse two with one key."""
        raise NotImplementedError

    def further_files(self, asset: Asset, will_be_made: Callable[[Path], bool]) -> FurtherFiles:
        """For a file that names others, so that the build makes those first. It raises nothing."""
        return FurtherFiles()

    def least_rom_bytes(self, asset: Asset) -> int:
        """As far as can be told without converting it, so that too much is refused at once."""
        return 0

    @staticmethod
    def group(entries: dict[str, Entry]) -> list[AssetJob]:
        """The jobs for the entries of all the kinds that have this same function."""
        return [AssetJob((entry.asset,)) for entry in entries.values()]

    def in_game(self, job: AssetJob, surroundings: Surroundings) -> AssetJob:
        """The job as a build runs it. What matters of the rest of the game goes in its options."""
        return job

    @abstractmethod
    def convert(self, job: AssetJob, targets: Targets) -> list[Converted]:
        """One result for each of the job's assets."""

    @abstractmethod
    def portray(self, job: AssetJob, targets: Targets) -> list[Portrait]:
        """One portrait for each of the job's assets."""

    def trait(self, asset: Asset, data: NamedData) -> Trait | None:
        """The link warns if another asset of the trait's group differs in it."""
        return None

    def audition(self, asset: Asset) -> Audition | None:
        """None if this kind makes no sound."""
        return None


@cache
def kinds() -> dict[str, Kind]:
    return {kind.name: kind for module in _MODULES for kind in import_module(module).KINDS}


def kind_of(job: AssetJob) -> Kind:
    return kinds()[job.assets[0].kind]
