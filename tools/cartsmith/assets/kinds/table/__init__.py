"""`kind: table`: a designer's sheet, as an array of structs. See docs/guide/tables.md."""

from collections.abc import Sequence

from cartsmith.assets.job import Asset, AssetJob
from cartsmith.assets.kind import Converted, Kind, Link, Portrait, Targets
from cartsmith.assets.kinds.table.keys import KEYS, SPLIT_HINT, links, read_options
from cartsmith.base.text.sheet import SUFFIXES
from cartsmith.base.text.yamlfile import Node


class _Table(Kind):
    name = "table"
    keys = KEYS
    suffixes = SUFFIXES
    noun = "sheet"
    has_ids = True
    takes_first_suffix = False
    split_hint = SPLIT_HINT

    def read_options(self, fields: dict[str, Node]) -> object:
        return read_options(self.name, fields)

    def links(self, fields: dict[str, Node]) -> Sequence[Link]:
        return links(fields)

    def read_ids(self, asset: Asset) -> Sequence[str]:
        from cartsmith.assets.kinds.table.reading import ids_in, sheet_of

        return ids_in(sheet_of(asset), asset.name)

    def convert(self, job: AssetJob, targets: Targets) -> list[Converted]:
        from cartsmith.assets.kinds.table.output import converted

        return [converted(asset) for asset in job.assets]

    def portray(self, job: AssetJob, targets: Targets) -> list[Portrait]:
        from cartsmith.assets.kinds.table.output import portrait

        return [portrait(asset) for asset in job.assets]


KINDS = (_Table(),)
