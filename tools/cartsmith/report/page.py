"""Gathers what report.html.j2 shows."""

from __future__ import annotations

import base64
import io
from dataclasses import dataclass
from itertools import count
from typing import TYPE_CHECKING

import jinja2
from markupsafe import Markup
from PIL import Image

from cartsmith.assets.build import portray_assets
from cartsmith.base.errors import CartsmithError
from cartsmith.emulator.game import Game
from cartsmith.emulator.names import Model
from cartsmith.emulator.watchdog.timeline import FRAME_DOTS
from cartsmith.project.code.usage_line import tile_capacity
from cartsmith.report import findings
from cartsmith.report.fuzzing import last_fuzzing
from cartsmith.report.profiling import profile_game
from cartsmith.report.screens import take_screenshots
from cartsmith.report.script import Script, read_script
from cartsmith.rom import read_map

if TYPE_CHECKING:
    from cartsmith.project.plan import Plan

_KINDS_OF_MEMORY = {"ROM": "ROM", "WRAM": "Work RAM", "HRAM": "High RAM", "SRAM": "Cartridge RAM"}
_WIDEST_PICTURE = 512
_CHART_COLUMNS, _MOST_TICKS = 600, 8


@dataclass(frozen=True)
class Gauge:
    name: str
    used: int
    capacity: int


@dataclass(frozen=True)
class Profiled:
    heading: str
    crash: str | None
    columns: list[findings.Column]
    ticks: list[tuple[int, float]]
    """Round frame numbers, and how far along the chart each lies."""
    facts: list[tuple[str, str]]
    tables: list[findings.Table]


def render_page(plan: Plan, script: Script | None = None) -> str:
    regions = read_map(plan.map_file).regions
    usages = plan.asset_usage()
    portraits = [
        each
        for job in plan.jobs
        for each in portray_assets(job, dmg=plan.runs_on_dmg, cgb=plan.has_color)
    ]
    meters = [
        Gauge(name, sum(each.used for each in same), sum(each.capacity for each in same))
        for kind, name in _KINDS_OF_MEMORY.items()
        if (same := [region for region in regions if region.kind == kind])
    ]
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("cartsmith.report", ""),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(image=_image, number="{:,}".format, address="${:04X}".format)
    environment.filters.update(of_frame=findings.share, frames=findings.frames_text)
    script, game = script or read_script(), plan.game()
    models = [script.model] if script.model else game.models
    return environment.get_template("report.html.j2").render(
        name=plan.cart.name,
        cartridge=game.cartridges[0],
        roms=[path.name for path in plan.roms],
        meters=meters,
        tiles=sum(usage.tiles for usage in usages),
        tile_capacity=tile_capacity(dmg=plan.runs_on_dmg),
        regions=regions,
        assets=list(zip(usages, portraits, strict=True)),
        screenshots=take_screenshots(game),
        profiles=[_profile(game, script, model) for model in models],
        fuzzed=last_fuzzing(game, plan.cart.root),
        whole=FRAME_DOTS,
    )


def _profile(game: Game, script: Script, model: Model) -> Profiled | str:
    """Or why there is none: the rest of the page is of use without it."""
    try:
        run = profile_game(game, script, model)
    except CartsmithError as error:
        if script.inputs:
            raise
        return error.problems[0].cause
    timeline, span = run.timeline, run.timeline.span
    crash = timeline.crash.headline if timeline.crash else None
    if not timeline.has_figures:
        return str(crash)
    columns = findings.columns(timeline, _CHART_COLUMNS)
    steps = (digit * 10**power for power in count() for digit in (1, 2, 5))
    step = next(step for step in steps if len(span) <= step * _MOST_TICKS)
    length = len(columns) * len(columns[0].frames)
    ticks = [
        (number, (number - span.start) / length) for number in span[-span.start % step :: step]
    ]
    facts, tables = list(findings.facts(timeline)), list(findings.tables(timeline))
    return Profiled(findings.heading(run), crash, columns, ticks, facts, tables)


def _image(png: bytes, description: str, zoom: int) -> Markup:
    """An <img> that holds its picture, enlarged by a whole number so that pixels stay square."""
    width, _ = Image.open(io.BytesIO(png)).size
    zoom = max(1, min(zoom, _WIDEST_PICTURE // width))
    return Markup('<img alt="{}" loading="lazy" width="{}" src="data:image/png;base64,{}">').format(
        description, width * zoom, base64.b64encode(png).decode()
    )
