"""Joins an entry to the entries that its keys name, such as a text's font or a door's world."""

from dataclasses import replace

from cartsmith.assets.ids import Ids
from cartsmith.assets.job import Asset
from cartsmith.assets.kind import Entry, Link, kinds
from cartsmith.base.text.yamlfile import shown, suggest
from cartsmith.codegen.names import c_name


def with_links(entry: Entry, entries: dict[str, Entry]) -> Entry:
    links = kinds()[entry.asset.kind].links(entry.fields)
    found = {link.node.text().strip(): _target(link, entries) for link in links}
    linked = tuple((typed, asset) for typed, asset in found.items() if asset)
    return entry._replace(asset=replace(entry.asset, links=linked, read_ids=read_ids))


def read_ids(asset: Asset) -> Ids:
    return Ids(asset.name, kinds()[asset.kind].read_ids(asset))


def _target(link: Link, entries: dict[str, Entry]) -> Asset | None:
    typed = link.node.text().strip()
    wanted = link.kinds or [name for name, kind in kinds().items() if kind.has_ids]
    entry = entries.get(c_name(typed.rpartition("/")[2]))
    if not link.node.ok or (entry and not entry.fields["kind"].ok):
        return None
    if entry is None:
        fitting = [name for name, each in entries.items() if each.asset.kind in wanted]
        nearest = suggest(typed, [*fitting, *link.other_words])
        others = f", and it is not one of {', '.join(link.other_words)}" * bool(link.other_words)
        hint = nearest and f"did you mean '{nearest}'?"
        link.node.problem(f"there is no entry {shown(typed)}{others}", hint)
    elif entry.asset.kind not in wanted:
        link.node.problem(
            f"{shown(typed)} is of kind {entry.asset.kind}, and this needs {' or '.join(wanted)}"
        )
    else:
        return entry.asset
    return None
