"""`cartsmith gfx`. docs/graphics.md is its manual."""

import argparse
import sys
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from cartsmith import cli
from cartsmith.base.errors import (
    EXIT_FAILURE,
    CartsmithError,
    Problem,
    Severity,
    report,
    run_command,
)
from cartsmith.cli.gfx import arguments, colors
from cartsmith.cli.gfx.destinations import (
    SHARED,
    STANDARD_STREAM,
    Paths,
    check,
    check_names,
    destinations,
    previews,
    read,
    write,
)
from cartsmith.cli.gfx.parallel import in_parallel
from cartsmith.cli.gfx.warning_flags import WarningFlags, embedded_order, trimmed_art
from cartsmith.codegen.names import c_prefix
from cartsmith.gfx.cells import cut
from cartsmith.gfx.graphics import Graphics
from cartsmith.gfx.loading import load_picture, read_picture
from cartsmith.gfx.options import HARDWARE_PALETTES, TILES_PER_BANK, Options
from cartsmith.gfx.palette_spec import PaletteSpec, parse_spec
from cartsmith.gfx.picture import Picture
from cartsmith.gfx.picture_errors import PictureError
from cartsmith.gfx.pipeline import convert, convert_together
from cartsmith.gfx.png import is_artwork


def main(argv: list[str]) -> int:
    return run_command(lambda: _run(arguments.parse(argv)))


def _run(args: argparse.Namespace) -> int:
    if args.version:
        return cli.main(["--version"])
    options = arguments.to_options(args, colors.reduction(args))
    spec = parse_spec(args.colors or "auto", options, colors.reduction(args))
    flags = WarningFlags(args.warning or (), quiet=args.quiet)
    for problem in (*flags.about_flags(), *flags.to_print("picture", spec.warnings)):
        report(problem)
    inputs = [str(spec.file)] if spec.file else []
    if not args.pictures:
        check(inputs, [args.palette_data])
        write({args.palette_data: colors.palette_data(spec, options)})
        return 0
    plans = [destinations(args, picture) for picture in args.pictures]
    if args.reverse is not None:
        from cartsmith.cli.gfx.reversing import write_picture

        write_picture(args, options, spec, plans[0])
        return 0

    if args.input_tileset:
        from cartsmith.gfx.reverse import read_tiles

        tiles = read_tiles(read(args.input_tileset), options, args.input_tileset)
        options = replace(options, input_tiles=tuple(tiles))
        # -o may name the same file, to add each picture's new tiles to it.
        inputs += [args.input_tileset] if args.input_tileset != args.tile_data else []
    if args.share:
        plans[1:] = [{k: v for k, v in paths.items() if k not in SHARED} for paths in plans[1:]]
    jobs = list(zip(args.pictures, plans, strict=True))
    check_names(args, jobs)
    check([*args.pictures, *inputs], [path for paths in plans for path in paths.values()])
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
    pictures, options = colors.prepared(pictures, options, spec, args)
    outline = _outline_path(*group[0])
    try:
        if len(pictures) == 1:
            converted = [convert(pictures[0], options)]
        else:
            converted = convert_together([(picture, options) for picture in pictures])
    except PictureError as error:
        curve = (
            [Problem(colors.CURVE_NOTE, pictures[0].file, severity=Severity.NOTE)]
            if args.color_curve
            else []
        )
        raise CartsmithError([*error.problems, *curve, _outline(error, outline)]) from None

    files: dict[str, bytes] = {}
    notes: list[Problem] = []
    flags = WarningFlags(args.warning or (), quiet=args.quiet)
    owner = None
    for picture, graphics, (_, paths) in zip(pictures, converted, group, strict=True):
        if options.input_tiles is not None and not (args.tile_data or args.source):
            _check_no_new_tiles(picture, graphics, args.input_tileset)
        graphics = _fit_maps(graphics, paths, picture.file)
        files |= {paths[n]: getattr(graphics, n) for n in arguments.OUTPUTS if n in paths}
        files |= previews(graphics, paths)
        if "source" in paths:
            files |= _sources(graphics, paths, args.bank, owner)
            owner = owner or Path(paths["header"])
        notes += flags.to_print("picture", graphics.warnings)
        notes += flags.to_print("embedded", embedded_order(picture, graphics))
        notes += flags.to_print("trim-nonempty", trimmed_art(picture, graphics))
        if args.verbose:
            counts = f"tiles: {graphics.tile_count}, palettes: {len(graphics.palettes)}"
            notes.append(Problem(counts, picture.file, severity=Severity.NOTE))
    if outline.is_file() and not is_artwork(outline) and str(outline) not in args.pictures:
        outline.unlink(missing_ok=True)  # it shows tiles that have since been mended
    write(files)
    return notes


def _sources(
    graphics: Graphics, paths: Paths, bank: int | None, owner: Path | None
) -> dict[str, bytes]:
    """`owner` is the header of the picture that holds this one's tiles and palettes."""
    from cartsmith.codegen import source
    from cartsmith.gfx.symbols import SPLIT_HINT, describe

    path, shared = Path(paths["source"]), c_prefix(owner.stem) if owner else None
    made = describe(
        graphics, c_prefix(path.stem), path, bank=bank, tiles_of=shared, palettes_of=shared
    )
    if owner:  # a header has its file's name, which may not be its name in C
        made.includes[made.includes.index(f'"{shared}.h"')] = f'"{owner.name}"'
    made.check_fits_bank(path, SPLIT_HINT)
    text = source.c_source(made) if path.suffix == ".c" else source.assembly(made)
    return {paths["source"]: text.encode(), paths["header"]: source.header(made).encode()}


def _check_no_new_tiles(picture: Picture, graphics: Graphics, tile_file: str) -> None:
    known = len(graphics.options.input_tiles or ())
    places = [n for n, placed in enumerate(graphics.placements) if placed.tile >= known]
    if places:
        more = f", nor are {len(places) - 1} more" if places[1:] else ""
        raise CartsmithError(
            f"this tile is not in {tile_file}{more}",
            file=picture.file,
            at=cut(picture, graphics.options).origin(places[0]),
            hint="give -o to write the new tiles too, or -c with the input tiles' palettes",
        )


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
    warnings = *graphics.warnings, *(Problem.warning(note, file) for note in notes)
    return replace(graphics, options=options, warnings=warnings)


def _outline_path(picture: str, paths: Paths) -> Path:
    """PICTURE.errors.png, beside the first output or, if that is no plain file, the picture."""
    first = Path(next((path for path in paths.values() if path != STANDARD_STREAM), picture))
    beside = Path(picture) if first.exists() and not first.is_file() else first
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
