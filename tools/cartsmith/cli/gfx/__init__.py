"""`cartsmith gfx`. docs/reference/graphics.md is its manual."""

import argparse
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from cartsmith import cli
from cartsmith.base.errors import (
    EXIT_FAILURE,
    CartsmithError,
    Problem,
    Severity,
    report,
    run_command,
)
from cartsmith.base.files.outputs import (
    STANDARD_STREAM,
    Output,
    check_apart,
    check_outputs,
    write_outputs,
)
from cartsmith.cli.gfx import arguments, colors
from cartsmith.cli.gfx.destinations import SHARED, Paths, check_names, destinations, previews, read
from cartsmith.cli.gfx.forms import DATA, PICTURE
from cartsmith.cli.gfx.parallel import in_parallel
from cartsmith.cli.gfx.warning_flags import WarningFlags, embedded_order, trimmed_art
from cartsmith.codegen.names import c_prefix
from cartsmith.gfx.cells.cutting import cut
from cartsmith.gfx.diagnose.picture_errors import PictureError
from cartsmith.gfx.model.graphics import Graphics
from cartsmith.gfx.model.options import HARDWARE_PALETTES, TILES_PER_BANK, Options
from cartsmith.gfx.model.picture import Picture
from cartsmith.gfx.palettes.palette_spec import PaletteSpec, parse_spec
from cartsmith.gfx.pipeline import convert, convert_together
from cartsmith.gfx.read.loading import load_picture, read_picture


class _Result(NamedTuple):
    """Of one picture, or of those that share. One that fails has no outputs, and stops no other.

    `outlined` is the PNG that shows the tiles to blame.
    """

    problems: Sequence[Problem]
    outputs: Sequence[Output] | None = None
    outlined: bytes | None = None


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
    inputs = [*args.flag_files, *([str(spec.file)] if spec.file else [])]
    if not args.pictures:
        write_outputs([Output(args.palette_data, DATA, colors.palette_data(spec, options))], inputs)
        return 0
    plans = [destinations(args, picture) for picture in args.pictures]
    if args.reverse is not None:
        from cartsmith.cli.gfx.reversing import write_picture

        write_picture(args, options, spec, plans[0], inputs)
        return 0

    if args.input_tileset:
        from cartsmith.gfx.write.reverse import read_tiles

        tiles = read_tiles(read(args.input_tileset), options, args.input_tileset)
        options = replace(options, input_tiles=tuple(tiles))
        # -o may name the same file, to add each picture's new tiles to it.
        inputs += [args.input_tileset] if args.input_tileset != args.tile_data else []
    if args.share:
        plans[1:] = [{k: v for k, v in paths.items() if k not in SHARED} for paths in plans[1:]]
    jobs = list(zip(args.pictures, plans, strict=True))
    check_names(args, jobs)
    inputs += args.pictures
    check_apart((path for paths in plans for path in paths.values()), inputs)
    groups = [jobs] if args.share else [[job] for job in jobs]
    attempt = partial(_attempt, args, options, spec)
    spread = map if STANDARD_STREAM in args.pictures else in_parallel
    return _finish(groups, list(spread(attempt, groups)), inputs)


def _finish(
    groups: list[list[tuple[str, Paths]]], results: list[_Result], inputs: list[str]
) -> int:
    """Every picture is converted by now, so an output that is refused leaves all unwritten."""
    for group, result in zip(groups, results, strict=True):
        for problem in result.problems:
            report(problem)
        if result.outlined:
            report(_outline(Output(_outline_path(*group[0]), PICTURE, result.outlined), inputs))
    write_outputs([output for result in results for output in result.outputs or ()], inputs)
    for group, result in zip(groups, results, strict=True):
        if result.outputs is not None:
            _remove_outline(_outline_path(*group[0]), [*inputs, *group[0][1].values()])
    return EXIT_FAILURE if any(result.outputs is None for result in results) else 0


def _attempt(
    args: argparse.Namespace, options: Options, spec: PaletteSpec, group: list[tuple[str, Paths]]
) -> _Result:
    try:
        return _convert(args, options, spec, group)
    except CartsmithError as error:
        return _Result(error.problems)


def _load(name: str, options: Options) -> Picture:
    if name == STANDARD_STREAM:
        return read_picture(sys.stdin.buffer, "<stdin>", options)
    return load_picture(name, options)


def _convert(
    args: argparse.Namespace, options: Options, spec: PaletteSpec, group: list[tuple[str, Paths]]
) -> _Result:
    pictures = [_load(name, options) for name, _ in group]
    pictures, options = colors.prepared(pictures, options, spec, args)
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
        return _Result([*error.problems, *curve], outlined=error.outlined())

    outputs: list[Output] = []
    notes: list[Problem] = []
    flags = WarningFlags(args.warning or (), quiet=args.quiet)
    owner = None
    for picture, graphics, (_, paths) in zip(pictures, converted, group, strict=True):
        if options.input_tiles is not None and not (args.tile_data or args.source):
            _check_no_new_tiles(picture, graphics, args.input_tileset)
        graphics = _fit_maps(graphics, paths, picture.file)
        binaries = (name for name in arguments.OUTPUTS if name in paths)
        outputs += [Output(paths[name], DATA, getattr(graphics, name)) for name in binaries]
        outputs += previews(graphics, paths)
        if "source" in paths:
            outputs += _sources(graphics, paths, args.bank, owner)
            owner = owner or Path(paths["header"])
        notes += flags.to_print("picture", graphics.warnings)
        notes += flags.to_print("embedded", embedded_order(picture, graphics))
        notes += flags.to_print("trim-nonempty", trimmed_art(picture, graphics))
        if args.verbose:
            counts = f"tiles: {graphics.tile_count}, palettes: {len(graphics.palettes)}"
            notes.append(Problem(counts, picture.file, severity=Severity.NOTE))
    return _Result(notes, outputs)


def _sources(
    graphics: Graphics, paths: Paths, bank: int | None, owner: Path | None
) -> list[Output]:
    """`owner` is the header of the picture that holds this one's tiles and palettes."""
    from cartsmith.codegen import source
    from cartsmith.codegen.source_form import SOURCE
    from cartsmith.gfx.write.symbols import SPLIT_HINT, describe

    path, shared = Path(paths["source"]), c_prefix(owner.stem) if owner else None
    made = describe(
        graphics, c_prefix(path.stem), path, bank=bank, tiles_of=shared, palettes_of=shared
    )
    if owner:  # a header has its file's name, which may not be its name in C
        made.includes[made.includes.index(f'"{shared}.h"')] = f'"{owner.name}"'
    made.check_fits_bank(path, SPLIT_HINT)
    text = source.c_source(made) if path.suffix == ".c" else source.assembly(made)
    texts = {"source": text, "header": source.header(made)}
    return [Output(paths[name], SOURCE, text.encode()) for name, text in texts.items()]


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


def _outline(outline: Output, inputs: list[str]) -> Problem:
    try:
        write_outputs([outline], inputs)
    except CartsmithError as failure:
        cause = f"the tiles were not outlined: {failure.problems[0].cause}"
        return Problem(cause, outline.name, severity=Severity.NOTE)
    return Problem("shows those tiles", outline.name)


def _remove_outline(path: Path, in_use: list[str]) -> None:
    """It shows tiles that have since been mended. What may not be replaced is not removed."""
    if path.is_file():
        with suppress(CartsmithError):
            check_outputs([Output(path, PICTURE)], in_use)
            path.unlink()
