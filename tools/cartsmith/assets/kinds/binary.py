"""`kind: binary`: any file's bytes, as the array NAME, with their number as NAME_SIZE."""

from dataclasses import dataclass

from cartsmith.assets.job import Asset, AssetJob
from cartsmith.assets.kind import COMPRESS, Converted, Kind, Portrait, Targets
from cartsmith.base.errors import CartsmithError
from cartsmith.base.text.textfile import read_bytes
from cartsmith.base.text.yamlfile import Node
from cartsmith.base.text.yamlkeys import Keys
from cartsmith.codegen.data import Array, NamedData, in_rows
from cartsmith.rom.header import SMALLEST_ROM

_KEYS: Keys = {"compress": COMPRESS}
_MOST_TO_COMPRESS = 256 * 1024


@dataclass(frozen=True)
class _Options:
    kind: str


class _Binary(Kind):
    name = "binary"
    keys = _KEYS
    suffixes = (".bin",)

    def read_options(self, fields: dict[str, Node]) -> _Options:
        return _Options(self.name)

    def least_rom_bytes(self, asset: Asset) -> int:
        return 0 if asset.compress or not asset.file.is_file() else asset.file.stat().st_size

    def convert(self, job: AssetJob, targets: Targets) -> list[Converted]:
        return [Converted(_data(asset)) for asset in job.assets]

    def portray(self, job: AssetJob, targets: Targets) -> list[Portrait]:
        return [Portrait([f"from {asset.file.name}"]) for asset in job.assets]


def _data(asset: Asset) -> NamedData:
    # The CPU sees no more of a ROM at once than the smallest cartridge holds.
    content = read_bytes(
        asset.file, max_bytes=_MOST_TO_COMPRESS if asset.compress else SMALLEST_ROM
    )
    if not content:
        raise CartsmithError("the file is empty, and C has no empty array", file=asset.file)
    return NamedData(
        asset.name,
        asset.bank,
        macros={f"{asset.name}_SIZE": len(content)},
        arrays=[Array("uint8_t", asset.name, in_rows(content), compressible=True)],
    )


KINDS = (_Binary(),)
