"""Gathers what report.html.j2 shows."""

from __future__ import annotations

import base64
import io
from dataclasses import dataclass
from importlib import resources
from typing import TYPE_CHECKING

import jinja2
from markupsafe import Markup
from PIL import Image

from cartsmith import assets
from cartsmith.project.usage import tile_capacity
from cartsmith.report.screens import take_screenshots
from cartsmith.rom import read_map

if TYPE_CHECKING:
    from cartsmith.project.plan import Plan

_KINDS_OF_MEMORY = {"ROM": "ROM", "WRAM": "Work RAM", "HRAM": "High RAM", "SRAM": "Cartridge RAM"}
_WIDEST_PICTURE = 512


@dataclass(frozen=True)
class Meter:
    name: str
    used: int
    capacity: int
    unit: str


def render_page(plan: Plan) -> str:
    regions = read_map(plan.map_file).regions
    usages = plan.asset_usage()
    portraits = [
        each for job in plan.jobs for each in assets.portray_assets(job, dmg=plan.runs_on_dmg)
    ]
    meters = [
        Meter(name, sum(each.used for each in same), sum(each.capacity for each in same), "bytes")
        for kind, name in _KINDS_OF_MEMORY.items()
        if (same := [region for region in regions if region.kind == kind])
    ]
    tiles = sum(usage.tiles for usage in usages)
    meters.append(Meter("VRAM, all assets", tiles, tile_capacity(dmg=plan.runs_on_dmg), "tiles"))
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters.update(image=_image, number="{:,}".format, address="${:04X}".format)
    template = resources.files("cartsmith.report").joinpath("report.html.j2")
    return environment.from_string(template.read_text(encoding="utf-8")).render(
        name=plan.cart.name,
        header=plan.cart.headers[0],
        roms=[path.name for path in plan.roms],
        meters=meters,
        regions=regions,
        assets=list(zip(usages, portraits, strict=True)),
        screenshots=take_screenshots({header.target: path for path, header in plan.roms.items()}),
    )


def _image(png: bytes, description: str, zoom: int) -> Markup:
    """An <img> that holds its picture, enlarged by a whole number so that pixels stay square."""
    width, _ = Image.open(io.BytesIO(png)).size
    zoom = max(1, min(zoom, _WIDEST_PICTURE // width))
    return Markup('<img alt="{}" width="{}" src="data:image/png;base64,{}">').format(
        description, width * zoom, base64.b64encode(png).decode()
    )
