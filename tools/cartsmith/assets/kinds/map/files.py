"""Finds the tile sets, images and templates of a Tiled map, before any of them need exist.

Every plan asks, so this only searches the text. `gfx.tiled` is slow to import and to run.
"""

import html
import json
import re
from collections.abc import Callable, Iterator
from pathlib import Path

from cartsmith.assets.job import Asset
from cartsmith.assets.kind import FurtherFiles
from cartsmith.assets.kinds.picture import PictureKind
from cartsmith.base.errors import CartsmithError
from cartsmith.base.text.textfile import read_text

_MAX_BYTES = 16 << 20
# "" stands for a folder, which a task may fill.
_ANY_PART = (".tsx", ".tsj", ".tx", ".tj", ".json", ".xml", "", *PictureKind.suffixes)
_IN_XML = re.compile(r"""(?:source|template)\s*=\s*(["'])(.*?)\1""")
_IN_JSON = re.compile(r'"(?:source|template|image)"\s*:\s*("(?:[^"\\]|\\.)*")')


def files_named_by(asset: Asset, will_be_made: Callable[[Path], bool]) -> FurtherFiles:
    found, pending, is_complete = {*filter(None, [asset.options.project])}, [*asset.files], True
    while pending:
        file = pending.pop()
        if file.suffix.lower() in PictureKind.suffixes:
            continue
        # What an earlier build left may name other files than the new one will.
        is_complete = is_complete and not will_be_made(file)
        try:
            named = {asset.locate(file.parent, name) for name in _names_in(file)}
        except (CartsmithError, ValueError):
            is_complete = False
            continue
        pending += named - found
        found |= named
    return FurtherFiles(found, () if is_complete else _ANY_PART)


def _names_in(file: Path) -> Iterator[str]:
    text = read_text(file, _MAX_BYTES)
    if text.lstrip().startswith("<"):
        names = [html.unescape(name) for _, name in _IN_XML.findall(text)]
    else:
        names = list(map(json.loads, _IN_JSON.findall(text)))
    return filter(None, names)
