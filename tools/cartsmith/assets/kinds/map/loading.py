"""Reads an entry's Tiled maps, with the project that defines their enums and classes."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from cartsmith.assets.job import Asset
from cartsmith.base.errors import Problem, display_path, suspecting
from cartsmith.gfx.read.tiled.painting import TiledPicture, load_tiled


def load_maps(asset: Asset, files: Iterable[Path]) -> list[TiledPicture]:
    project, nearby = asset.options.project, asset.nearby
    if project:
        project = asset.locate(project.parent, project.name)
    elif len(nearby) == 1:
        project = nearby[0]
    read = [project] if project else []
    with suspecting(read):
        first, *others = load_tiled(files, asset.options, asset.locate, project)
    warnings = []
    if nearby and not project:
        names = ", ".join(map(display_path, nearby))
        cause = f"no Tiled project is used, as there are several: {names}"
        warnings.append(Problem.warning(cause, asset.file, hint="name one as 'project'"))
    return [
        replace(first, read=(*read, *first.read), warnings=(*warnings, *first.warnings)),
        *others,
    ]
