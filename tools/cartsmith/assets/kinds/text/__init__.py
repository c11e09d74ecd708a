"""`kind: text`: lines in any languages, for <cartsmith/text.h>. See docs/guide/text.md.

The stages are `script` (the files), `layout` (with `markup` and `wrapping`), and then either `rom`
(with `packing`) or `portrait`.
"""

from collections.abc import Sequence
from dataclasses import replace

from cartsmith.assets.job import Asset, AssetJob
from cartsmith.assets.kind import Converted, Kind, Link, Portrait, Surroundings, Targets
from cartsmith.assets.kinds.text.keys import KEYS, Options, read_options
from cartsmith.assets.usage import Trait
from cartsmith.base.text.sheet import SUFFIXES
from cartsmith.base.text.yamlfile import Node
from cartsmith.codegen.data import NamedData


class _Text(Kind):
    name = "text"
    keys = KEYS
    suffixes = SUFFIXES
    noun = "sheet"
    files_key = "files"
    usual_patterns = ("/*.po", "/*.pot", ".po", ".pot", ".*.po", "_??.po", "_??_??.po")
    has_ids = True
    takes_first_suffix = False
    split_hint = "list fewer 'characters'"

    def read_options(self, fields: dict[str, Node]) -> Options:
        return read_options(self.name, fields)

    def links(self, fields: dict[str, Node]) -> Sequence[Link]:
        return [Link(fields["font"], ["font"])]

    def read_ids(self, asset: Asset) -> Sequence[str]:
        from cartsmith.assets.kinds.text.script import read_ids

        return read_ids(asset)

    def in_game(self, job: AssetJob, surroundings: Surroundings) -> AssetJob:
        [asset] = job.assets
        options = replace(
            asset.options, cart_languages=surroundings.languages, has_mapper=surroundings.has_mapper
        )
        return AssetJob((replace(asset, options=options),))

    def convert(self, job: AssetJob, targets: Targets) -> list[Converted]:
        from cartsmith.assets.kinds.text.output import converted

        return [converted(asset) for asset in job.assets]

    def trait(self, asset: Asset, data: NamedData) -> Trait | None:
        """A language that cart.yaml names has a warning of its own."""
        lead = f"{data.name}_LANGUAGE_"
        names = {name.removeprefix(lead) for name in data.macros if name.startswith(lead)}
        value = f"the languages {', '.join(sorted(names - {'COUNT'}))}"
        hint = "an entry shows its first language in place of one that it lacks, so name them alike"
        trait = Trait("languages", value, str(asset.file), hint)
        return None if asset.options.cart_languages else trait

    def portray(self, job: AssetJob, targets: Targets) -> list[Portrait]:
        from cartsmith.assets.kinds.text.portrait import portrait

        return [portrait(asset) for asset in job.assets]


KINDS = (_Text(),)
