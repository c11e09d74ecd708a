"""Joins the entries of pictures that share their tiles or palettes."""

from dataclasses import replace

from cartsmith.assets.job import Asset, AssetJob
from cartsmith.assets.kind import Entry
from cartsmith.assets.kinds.picture.keys import PALETTE_KEYS, TILE_KEYS, in_banks
from cartsmith.base.text.yamlfile import Node, shown, suggest
from cartsmith.codegen.names import c_prefix


def group_sharing(entries: dict[str, Entry]) -> list[AssetJob]:
    """Pictures that share tiles or palettes join the job of the entry that owns those."""
    jobs = {name: [entry.asset] for name, entry in entries.items() if not _link(entry).present}
    for entry in entries.values():
        if entry.fields["share_tiles"].present and entry.fields["share_palettes"].present:
            cause = "'share_tiles' already shares the palettes"
            entry.fields["share_palettes"].problem(cause, "remove this")
        if _link(entry).present and (owner := _owner(entry, entries)):
            jobs[owner.asset.name].append(_inherit(entry, owner))
    return [AssetJob(tuple(assets)) for assets in jobs.values()]


def _link(entry: Entry) -> Node:
    tiles = entry.fields["share_tiles"]
    return tiles if tiles.present else entry.fields["share_palettes"]


def _owner(entry: Entry, entries: dict[str, Entry]) -> Entry | None:
    link = _link(entry)
    name = link.text().strip()
    bare = name.rpartition("/")[2]
    owner = entries.get(bare) or entries.get(c_prefix(bare))
    if not link.ok:
        return None
    if owner is None:
        nearest = suggest(name, entries)
        link.problem(
            f"there is no entry {shown(name)} for a picture",
            nearest and f"did you mean '{nearest}'?",
        )
    elif owner is entry:
        link.problem(f"{shown(name)} cannot share with itself")
    elif _link(owner).present:
        link.problem(f"{shown(name)} shares from another entry", "name that one here")
    elif (owner.asset.options.kind == "sprites") != (entry.asset.options.kind == "sprites"):
        link.problem("sprites and backgrounds cannot share: their palettes are separate")
    elif owner.asset.options.stream and entry.fields["share_tiles"].present:
        link.problem(f"{shown(name)} loads its tiles a frame at a time, so they cannot be shared")
    elif entry.asset.options.structs and not owner.asset.options.structs:
        link.problem(f"{shown(name)} needs 'structs: true' too")
    else:
        return owner
    return None


def _inherit(entry: Entry, owner: Entry) -> Asset:
    asset = replace(entry.asset, share_tiles=entry.fields["share_tiles"].present)
    ruling = owner.asset.options
    for key in (*PALETTE_KEYS, *((*TILE_KEYS, "sprite_size") if asset.share_tiles else ())):
        if entry.fields[key].present:
            hint = f"put it on '{owner.asset.name}'"
            entry.fields[key].problem(f"'{key}' is about what is shared", hint)
    if asset.options.optimize and not ruling.optimize:
        entry.fields["optimize"].problem(
            "sprites that share are optimized together", f"put it on '{owner.asset.name}'"
        )
    for each in (entry, owner):
        if each.asset.options.quantize:
            each.fields["quantize"].problem(
                "a picture that shares cannot be quantized",
                "give both entries the same fixed 'palettes' instead",
            )
    options = replace(
        asset.options,
        bpp=ruling.bpp,
        optimize=ruling.optimize,
        base_palette=ruling.base_palette,
        max_palettes=ruling.max_palettes,
    )
    if asset.share_tiles:
        limit = in_banks(sum(ruling.max_tiles or ()), options.kind)
        options = replace(options, base_tiles=ruling.base_tiles, max_tiles=limit, tall=ruling.tall)
    return replace(asset, options=options)
