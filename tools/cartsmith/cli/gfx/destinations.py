"""The files of `cartsmith gfx`: where each output goes, and the binary inputs."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from cartsmith.base.errors import CartsmithError
from cartsmith.base.files.outputs import STANDARD_STREAM, WRITTEN_TWICE, Output
from cartsmith.base.text.textfile import read_bytes
from cartsmith.cli.gfx.arguments import OUTPUTS
from cartsmith.cli.gfx.forms import PICTURE
from cartsmith.codegen.names import c_prefix
from cartsmith.gfx.model.graphics import Graphics
from cartsmith.gfx.read.png import png_bytes

SHARED = ("tile_data", "palette_data")
# The tiles of the largest picture.
_MAX_INPUT_BYTES = 4 << 20

Paths = dict[str, str]


def destinations(args: argparse.Namespace, picture: str) -> Paths:
    """The path of each output that was asked for, by the name of its argument."""
    names = (*OUTPUTS, "source", "preview_dmg", "preview_cgb")
    stem = Path(picture).stem
    paths = {name: path.replace("{}", stem) for name in names if (path := getattr(args, name))}
    base = Path(paths.get("tile_data", picture) if args.group_outputs else picture)
    for name, (flag, _, suffix, _) in OUTPUTS.items():
        if getattr(args, f"auto_{name}", False) and name not in paths:
            if str(base) == STANDARD_STREAM or not base.name:
                raise CartsmithError(f"{flag.upper()} has no file to take its name from")
            paths[name] = str(base.with_suffix(suffix))
    if "source" in paths:
        paths["header"] = str(Path(paths["source"]).with_suffix(".h"))
    return paths


def check_names(args: argparse.Namespace, jobs: Sequence[tuple[str, Paths]]) -> None:
    """No two pictures may come to one name in C, or to one output."""
    for output, path in jobs[1][1].items() if jobs[1:] else ():
        if path == getattr(args, output, None) and not Path(path).is_char_device():
            hint = "with several pictures, put {} in each output's path"
            raise CartsmithError(WRITTEN_TWICE, file=path, hint=hint)
    firsts: dict[str, tuple[str, str]] = {}
    for picture, paths in jobs:
        names = {
            f"be written to {path}": picture
            for output, path in paths.items()
            if "{}" in (getattr(args, output, None) or "")
        }
        if "source" in paths:
            stem = Path(paths["source"]).stem
            # Sources of one name in several folders were asked for, and may be for several ROMs.
            names[f"be named {c_prefix(stem)} in C"] = stem
        for outcome, origin in names.items():
            first, its_origin = firsts.setdefault(outcome, (picture, origin))
            if its_origin != origin:
                cause = f"this picture and {first} would both {outcome}"
                raise CartsmithError(cause, file=picture, hint="rename one of them")


def previews(graphics: Graphics, paths: Paths) -> list[Output]:
    outputs = []
    for screen in ("dmg", "cgb"):
        if path := paths.get(f"preview_{screen}"):
            from cartsmith.gfx.write.drawing import preview

            outputs.append(Output(path, PICTURE, png_bytes(preview(graphics, screen))))
    return outputs


def read(name: str) -> bytes:
    """Tiles or a map."""
    if name != STANDARD_STREAM:
        return read_bytes(Path(name), _MAX_INPUT_BYTES)
    data = sys.stdin.buffer.read(_MAX_INPUT_BYTES + 1)
    if len(data) > _MAX_INPUT_BYTES:
        raise CartsmithError(f"it is over the limit of {_MAX_INPUT_BYTES:,} bytes", file="<stdin>")
    return data
