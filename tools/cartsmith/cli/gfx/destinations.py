"""The files of `cartsmith gfx`. Where it writes is checked before it writes anything."""

import argparse
import os
import stat
import sys
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from cartsmith.base.atomic import write_atomic
from cartsmith.base.errors import CartsmithError
from cartsmith.base.textfile import read_bytes
from cartsmith.cli.gfx.arguments import OUTPUTS
from cartsmith.codegen.names import c_prefix
from cartsmith.gfx.graphics import Graphics
from cartsmith.gfx.png import is_artwork, png_bytes

STANDARD_STREAM = "-"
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
    """No two pictures may come to one name in C, or through {} to one output."""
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


def _status(path: str, *, follow: bool = True) -> os.stat_result | None:
    try:
        return os.stat(path, follow_symlinks=follow)
    except FileNotFoundError:
        return None


def _identity(path: str, status: os.stat_result | None, folders: dict[str, str]) -> object:
    """The same for any two names of one file, present or not: links, `..`, another letter case."""
    if status is not None and status.st_ino:
        return status.st_dev, status.st_ino
    folder, name = os.path.split(path)
    if folder not in folders:
        folders[folder] = os.path.realpath(folder)
    return folders[folder], os.path.normcase(name)


def check(inputs: Iterable[str], outputs: Iterable[str], *, over_artwork: bool = False) -> None:
    folders: dict[str, str] = {}
    paths = (str(Path(name)) for name in inputs if name != STANDARD_STREAM)
    read = {_identity(path, _status(path), folders) for path in paths}
    written = set()
    for name in outputs:
        # Writing makes missing folders, through which `..` may then lead back.
        path = os.path.realpath(name) if ".." in name else os.path.normpath(name)
        status = None if name == STANDARD_STREAM else _status(path)
        identity = _identity(path, status, folders)
        if identity in read:
            raise CartsmithError("this is an input, and an output too", file=name)
        if identity in written and not Path(path).is_char_device():
            hint = "with several pictures, put {} in each output's path"
            raise CartsmithError("two outputs would be written here", file=name, hint=hint)
        written.add(identity)
        if (status and stat.S_ISDIR(status.st_mode)) or name.endswith(("/", "\\")):
            raise CartsmithError("this is a folder; an output must be a file", file=name)
        if status and not over_artwork and is_artwork(Path(path)):
            hint = "is the flag before it missing its value? If not, delete the file first"
            raise CartsmithError("an output would overwrite this picture", file=name, hint=hint)


def previews(graphics: Graphics, paths: Paths) -> dict[str, bytes]:
    files = {}
    for screen in ("dmg", "cgb"):
        if path := paths.get(f"preview_{screen}"):
            from cartsmith.gfx.drawing import preview

            files[path] = png_bytes(preview(graphics, screen))
    return files


def read(name: str) -> bytes:
    """Tiles or a map."""
    if name != STANDARD_STREAM:
        return read_bytes(Path(name), _MAX_INPUT_BYTES)
    data = sys.stdin.buffer.read(_MAX_INPUT_BYTES + 1)
    if len(data) > _MAX_INPUT_BYTES:
        raise CartsmithError(f"it is over the limit of {_MAX_INPUT_BYTES:,} bytes", file="<stdin>")
    return data


def write(files: Mapping[str, bytes]) -> None:
    for name, data in files.items():
        path = Path(name)
        if name == STANDARD_STREAM:
            sys.stdout.buffer.write(data)
        elif (status := _status(name, follow=False)) is None or stat.S_ISREG(status.st_mode):
            write_atomic(path, data)
        elif path.exists() and not path.is_file():
            path.write_bytes(data)  # a device or a pipe, which must not be replaced
        else:
            write_atomic(path.resolve(), data)  # through a link
