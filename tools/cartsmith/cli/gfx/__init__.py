"""`cartsmith gfx`. docs/graphics.md is its manual."""

import argparse
import sys
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from cartsmith.base.errors import EXIT_FAILURE, CartsmithError, Problem, report, run_command
from cartsmith.cli.gfx import arguments
from cartsmith.cli.gfx.destinations import SHARED, STANDARD_STREAM, check, destinations, write
from cartsmith.cli.gfx.parallel import in_parallel
from cartsmith.codegen import source
from cartsmith.gfx import reverse
from cartsmith.gfx.drawing import preview
from cartsmith.gfx.graphics import Graphics
from cartsmith.gfx.loading import load_picture, read_picture
from cartsmith.gfx.options import HARDWARE_PALETTES, TILES_PER_BANK, Options
from cartsmith.gfx.palette_spec import PaletteSpec, in_palettes, parse_spec, read_gbc
from cartsmith.gfx.picture import Picture
from cartsmith.gfx.picture_errors import PictureError
from cartsmith.gfx.pipeline import convert, convert_together
from cartsmith.gfx.png import is_artwork, png_bytes
from cartsmith.gfx.symbols import SPLIT_HINT, describe

Paths = dict[str, str]


def main(argv: list[str]) -> int:
    return run_command(lambda: _run(arguments.parse(argv)))


def _run(args: argparse.Namespace) -> int:
    options = arguments.to_options(args)
    spec = parse_spec(args.colors or "auto", options.palette_size)
    spec_files = [str(spec.file)] if spec.file else []
    plans = [destinations(args, picture) for picture in args.pictures]
    if args.reverse is not None:
        return _reverse(args, options, spec, plans[0], spec_files)

    if args.share:
        plans[1:] = [{k: v for k, v in paths.items() if k not in SHARED} for paths in plans[1:]]
    check([*args.pictures, *spec_files], [path for paths in plans for path in paths.values()])
    jobs = list(zip(args.pictures, plans, strict=True))
    groups = [jobs] if args.share else [[job] for job in jobs]
    streams = any(STANDARD_STREAM in (name, *paths.values()) for name, paths in jobs)
    attempt = partial(_attempt, args, options, spec)
    status = 0
    for failed, problems in map(attempt, groups) if streams else in_parallel(attempt, groups):
        for problem in problems:
            report(problem)
        status = EXIT_FAILURE if failed else status
    return status


def _attempt(
    args: argparse.Namespace, options: Options, spec: PaletteSpec, group: list[tuple[str, Paths]]
) -> tuple[bool, Sequence[Problem]]:
    """Whether it failed, and what to tell the user. One bad picture does not stop the others."""
    try:
        return False, _convert(args, options, spec, group)
    except CartsmithError as error:
        return True, error.problems


def _load(name: str, options: Options) -> Picture:
    if name == STANDARD_STREAM:
        return read_picture(sys.stdin.buffer, "<stdin>", options)
    return load_picture(name, options)


def _convert(
    args: argparse.Namespace, options: Options, spec: PaletteSpec, group: list[tuple[str, Paths]]
) -> list[Problem]:
    pictures = [_load(name, options) for name, _ in group]
    options = replace(options, palettes=spec.for_picture(pictures[0], options.palette_size))
    outline = _outline_path(*group[0])
    try:
        if len(pictures) == 1:
            converted = [convert(pictures[0], options)]
        else:
            converted = convert_together([(picture, options) for picture in pictures])
    except PictureError as error:
        raise CartsmithError([*error.problems, _outline(error, outline)]) from None

    files: dict[str, bytes] = {}
    notes: list[Problem] = []
    owner = None
    for picture, graphics, (_, paths) in zip(pictures, converted, group, strict=True):
        graphics = _fit_maps(graphics, paths, picture.file)
        files |= {paths[n]: getattr(graphics, n) for n in arguments.OUTPUTS if n in paths}
        files |= _previews(graphics, paths)
        if "source" in paths:
            path = Path(paths["source"])
            made = describe(
                graphics, path.stem, path, bank=args.bank, tiles_of=owner, palettes_of=owner
            )
            made.check_fits_bank(path, SPLIT_HINT)
            text = source.c_source(made) if path.suffix == ".c" else source.assembly(made)
            files |= {paths["source"]: text.encode(), paths["header"]: source.header(made).encode()}
            owner = owner or path.stem
        notes += () if args.quiet else graphics.warnings
        if args.verbose:
            counts = f"tiles: {graphics.tile_count}, palettes: {len(graphics.palettes)}"
            notes.append(Problem(counts, picture.file))
    if outline.is_file() and not is_artwork(outline) and str(outline) not in args.pictures:
        outline.unlink(missing_ok=True)  # it shows tiles that have since been mended
    write(files)
    return notes


def _fit_maps(graphics: Graphics, paths: Paths, file: Path | str) -> Graphics:
    """A map's bytes can number only so much: use the second VRAM bank, or say what is lost."""
    options, tiles = graphics.options, graphics.tile_count
    notes = []
    if "tilemap" in paths and options.bank_sizes is None and tiles > TILES_PER_BANK:
        if "attrmap" in paths and not options.dmg and tiles <= 2 * TILES_PER_BANK:
            options = replace(options, max_tiles=(TILES_PER_BANK, TILES_PER_BANK))
            notes.append(f"{tiles - TILES_PER_BANK} of the {tiles} tiles are in VRAM bank 1")
        else:
            notes.append(f"the tile map cannot tell {tiles} tiles apart: its numbers wrap at 256")
    palettes = options.base_palette + len(graphics.palettes)
    if palettes > HARDWARE_PALETTES and "palmap" not in paths and {"attrmap", "source"} & {*paths}:
        notes.append(f"the last palette is {palettes - 1}, but an attribute's numbers wrap at 8")
    if not notes:
        return graphics
    warnings = *graphics.warnings, *(Problem(note, file) for note in notes)
    return replace(graphics, options=options, warnings=warnings)


def _previews(graphics: Graphics, paths: Paths) -> dict[str, bytes]:
    return {
        path: png_bytes(preview(graphics, screen))
        for screen in ("dmg", "cgb")
        if (path := paths.get(f"preview_{screen}"))
    }


def _outline_path(picture: str, paths: Paths) -> Path:
    """PICTURE.errors.png, beside the first output or, if that is no plain file, the picture."""
    first = Path(next((path for path in paths.values() if path != STANDARD_STREAM), picture))
    beside = first if first.is_file() or not first.exists() else Path(picture)
    stem = "stdin" if picture == STANDARD_STREAM else Path(picture).stem
    return beside.with_name(f"{stem}.errors.png")


def _outline(error: PictureError, path: Path) -> Problem:
    if is_artwork(path):
        return Problem("is in the way, so the tiles were not outlined", path)
    try:
        write({str(path): error.outlined()})
    except CartsmithError as failure:
        return failure.problems[0]
    return Problem("shows those tiles", path)


def _read(name: str) -> bytes:
    most = reverse.MAX_TILES * 16
    if name == STANDARD_STREAM:
        data = sys.stdin.buffer.read(most + 1)
    else:
        with Path(name).open("rb") as stream:
            data = stream.read(most + 1)
    if len(data) > most:
        raise CartsmithError(f"the file is past the limit of {most >> 20} MiB", file=name)
    return data


def _reverse(
    args: argparse.Namespace,
    options: Options,
    spec: PaletteSpec,
    paths: Paths,
    spec_files: Sequence[str],
) -> int:
    inputs = {name: path for name, path in paths.items() if name in arguments.OUTPUTS}
    previews = [path for name, path in paths.items() if name not in inputs]
    check([*inputs.values(), *spec_files], [args.pictures[0], *previews], over_artwork=True)
    check([], previews)
    if args.pictures[0] != STANDARD_STREAM and Path(args.pictures[0]).suffix.lower() != ".png":
        raise CartsmithError(
            "-r writes a picture, whose name must end in .png", file=args.pictures[0]
        )
    size, palettes = options.palette_size, spec.palettes
    if spec.embedded:
        raise CartsmithError("-c embedded has no picture to read with -r")
    if "palette_data" in paths:
        palettes = in_palettes(read_gbc(Path(paths["palette_data"]), size), size)
    elif spec.bgp is not None:
        palettes = (reverse.greys(size, spec.bgp),)
    graphics = reverse.from_bytes(
        _read(paths["tile_data"]),
        args.reverse,
        replace(options, palettes=palettes),
        file=paths.get("tilemap", paths["tile_data"]),
        **{name: _read(paths[name]) for name in ("tilemap", "attrmap", "palmap") if name in paths},
    )
    write({args.pictures[0]: png_bytes(reverse.editable(graphics))} | _previews(graphics, paths))
    return 0
