"""The command line of `cartsmith gfx`: rgbgfx's flags, and some of its own."""

import argparse
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import get_args

from cartsmith.base.text.textfile import read_text
from cartsmith.gfx.model.color import TRANSPARENT, is_opaque, parse_color
from cartsmith.gfx.model.options import ASCII, HARDWARE_PALETTES, TILES_PER_BANK, Kind, Options
from cartsmith.gfx.palettes.ordering import ToColor
from cartsmith.gfx.read.palette_files import color_of, swatch_of

# Each binary output: its flag, long name, usual suffix, and what it holds.
OUTPUTS = {
    "tile_data": ("-o", "output", ".2bpp", "tiles"),
    "palette_data": ("-p", "palette", ".pal", "palettes"),
    "tilemap": ("-t", "tilemap", ".tilemap", "each place's tile"),
    "attrmap": ("-a", "attr-map", ".attrmap", "each place's CGB attributes"),
    "palmap": ("-q", "palette-map", ".palmap", "each place's palette"),
}
_BASES = {"$": 16, "0x": 16, "&": 8, "0o": 8, "%": 2, "0b": 2, "": 10}
_NUMBER = re.compile(r"(-?)(\$|0x|&|0o|%|0b|)([0-9a-f]{1,16})")
_MAX_SIDE = 0xFFFF


def _number(low: int, high: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        match = _NUMBER.fullmatch(text.strip().lower())
        if match and all(int(digit, 16) < _BASES[match[2]] for digit in match[3]):
            number = int(match[1] + match[3], _BASES[match[2]])
            if low <= number <= high:
                return number
        raise argparse.ArgumentTypeError(f"{text!r} is not a number from {low} to {high}")

    return parse


def _pair(low: int, high: int, separator: str, second: int | None) -> Callable[[str], object]:
    def parse(text: str) -> tuple[int, int]:
        numbers = list(map(_number(low, high), text.lower().split(separator)))
        if len(numbers) == 1 and second is not None:
            numbers.append(second)
        if len(numbers) != 2:
            raise argparse.ArgumentTypeError(f"{text!r} is not two numbers, as 8{separator}16")
        return numbers[0], numbers[1]

    return parse


def _slice(text: str) -> tuple[int, ...]:
    if not re.fullmatch(r"[^,:]+,[^,:]+:[^,:]+,[^,:]+", text):
        raise argparse.ArgumentTypeError(f"{text!r} is not X,Y:COLUMNS,ROWS")
    parts = zip((0, 0, 1, 1), re.split("[,:]", text), strict=True)
    return tuple(_number(low, _MAX_SIDE)(part) for low, part in parts)


def _color(text: str) -> str:
    """It stays text until it is known whether -C applies."""
    color = parse_color(text)
    if color is None or not is_opaque(color):
        raise argparse.ArgumentTypeError(f"{text!r} is not a colour, as #rrggbb")
    return text


def _backdrop(text: str) -> str:
    return "transparent" if text.lower() == "transparent" else _color(text)


def _bank(text: str) -> int | None:
    from cartsmith.codegen.data import AUTO_BANK  # a run without --source needs no codegen

    return AUTO_BANK if text.lower() == "auto" else _number(0, AUTO_BANK)(text) or None


def _path(text: str) -> str:
    if not text.strip():
        raise argparse.ArgumentTypeError("the path is empty")
    return text


def _add_outputs(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("outputs ({} stands for the picture's name)").add_argument
    for dest, (flag, name, suffix, holds) in OUTPUTS.items():
        add(flag, f"--{name}", dest=dest, type=_path, metavar="FILE", help=holds)
        if dest != "tile_data":
            beside = f"as {flag}, to PICTURE{suffix}"
            add(
                flag.upper(),
                f"--auto-{name}",
                dest=f"auto_{dest}",
                action="store_true",
                help=beside,
            )
    add("-O", "--group-outputs", action="store_true", help="-P -T -A -Q write beside -o")
    add("--source", type=_path, metavar="FILE", help="NAME.c or NAME.s, with NAME.h, for GBDK")
    add("--bank", type=_bank, help="the ROM bank of --source: a number, or auto")
    add("--preview-dmg", type=_path, metavar="PNG", help="the picture as a DMG shows it")
    add("--preview-cgb", type=_path, metavar="PNG", help="the picture as a CGB shows it")
    add("-v", "--verbose", action="count", help="print the counts of tiles and palettes")
    add("-w", dest="quiet", action="store_true", help="print no warnings")
    add("-W", "--warning", action="append", metavar="NAME", help="all, error, no-NAME, ...")
    add("--color", choices=("always", "never", "auto"), help="ignored: messages are plain text")
    add("-V", "--version", action="store_true", help="print cartsmith's version")


def _add_tiles(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("tiles").add_argument
    add("-u", "--unique-tiles", action="store_true", help="store a repeated tile once")
    add("-X", "--mirror-x", action="store_true", help="-u, with left-right mirror images")
    add("-Y", "--mirror-y", action="store_true", help="-u, with up-down mirror images")
    add("-m", "--mirror-tiles", action="store_true", help="-X -Y")
    add("-Z", "--columns", action="store_true", help="read column by column")
    add("-d", "--depth", type=_number(1, 2), default=2, metavar="1|2", help="bits a pixel")
    bases, counts = _pair(0, TILES_PER_BANK - 1, ",", 0), _pair(0, TILES_PER_BANK, ",", 0)
    add("-b", "--base-tiles", type=bases, metavar="N[,N]", help="first tile of each VRAM bank")
    add("-N", "--nb-tiles", type=counts, metavar="N[,N]", help="most tiles in each VRAM bank")
    add("-x", "--trim-end", type=_number(0, _MAX_SIDE), metavar="N", help="omit the last N tiles")
    add("-L", "--slice", type=_slice, metavar="X,Y:W,H", help="only W by H tiles, from pixel X,Y")
    add("-i", "--input-tileset", type=_path, metavar="FILE", help="-u, starting with these tiles")
    add("-B", "--background-color", type=_backdrop, metavar="COLOR", help="omit tiles of only this")
    add("--share", action="store_true", help="one set of tiles and palettes for all the pictures")


def _add_palettes(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("palettes").add_argument
    add("-c", "--colors", metavar="SPEC", help="fixed: '#fff,#000', gpl:FILE, embedded, dmg, ...")
    add("-n", "--nb-palettes", type=_number(1, 256), metavar="N", help="most palettes (8)")
    add("-l", "--base-palette", type=_number(0, 255), metavar="N", help="first palette's number")
    add("-s", "--palette-size", type=_number(1, 4), metavar="N", help="colours in a palette")
    add("-C", "--color-curve", action="store_true", help="make up for a CGB's paler screen")
    add("--keep-palette-order", action="store_true", help="an indexed PNG's entries, in fours")
    add("--transparent", type=_color, metavar="COLOR", help="read this colour as transparent")
    add("--dmg", action="store_true", help="also for a DMG: light to dark, no flips, one bank")
    add("--quantize", action="store_true", help="change the picture to fit -n and -N")
    add("--favor-color", action="store_true", help="with --quantize --dmg: colours before shades")
    add("--dither", action="store_true", help="with --quantize: mix colours in a pattern")


def _add_kinds(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("kinds").add_argument
    add("--kind", choices=get_args(Kind), help="what the picture is (for --source: map)")
    add("--characters", metavar="TEXT", help="font: the sheet's characters (ASCII 32 to 126)")
    add("--sprite-size", choices=("8x8", "8x16"), help="sprites: the size of an object (8x8)")
    add("--frame", type=_pair(1, _MAX_SIDE, "x", None), metavar="WxH", help="sprites: one frame")
    add("--animated", action=argparse.BooleanOptionalAction, help="take all of a file's frames")
    add("--optimize", action="store_true", help="sprites: objects off the grid, and stacked")
    add("--stream", action=argparse.BooleanOptionalAction, help="sprites: tiles frame by frame")
    point = _pair(-_MAX_SIDE, _MAX_SIDE, ",", None)
    add("--pivot", type=point, metavar="X,Y", help="sprites: the point placed (the centre)")


def parse(argv: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="cartsmith gfx",
        usage="%(prog)s [options] [@FLAGS_FILE] PICTURE.png ...",
        description="Converts PNGs to Game Boy tiles, palettes and maps, or back with -r.",
        allow_abbrev=False,
    )
    parser.add_argument("pictures", nargs="*", type=_path, metavar="PICTURE.png")
    parser.add_argument(
        "-r",
        "--reverse",
        type=_number(0, _MAX_SIDE),
        metavar="COLUMNS",
        help="read the files of -o -p -t -a -q and write the picture; 0 chooses a width",
    )
    for add_group in (_add_outputs, _add_tiles, _add_palettes, _add_kinds):
        add_group(parser)

    args = parser.parse_intermixed_args([word for given in argv for word in _expand(given)])
    args.flag_files = [given[1:] for given in argv if _is_flag_file(given)]
    if args.version:
        return args
    if args.source and not args.kind:
        args.kind = "map"
    automatic = (getattr(args, f"auto_{name}", False) for name in OUTPUTS)
    by_place = args.input_tileset or args.background_color
    for flag, allowed, needs in (
        ("characters", args.kind == "font", "--kind font"),
        ("sprite_size", args.kind == "sprites", "--kind sprites"),
        ("frame", args.kind == "sprites", "--kind sprites"),
        ("pivot", args.kind == "sprites", "--kind sprites"),
        ("optimize", args.kind == "sprites", "--kind sprites"),
        ("stream", args.kind == "sprites" and args.source, "--kind sprites and --source"),
        ("dither", args.quantize, "--quantize"),
        ("favor_color", args.quantize, "--quantize"),
        ("bank", args.source, "--source"),
        ("group_outputs", args.tile_data or not any(automatic), "-o"),
    ):
        if getattr(args, flag) and not allowed:
            parser.error(f"--{flag.replace('_', '-')} needs {needs}")
    for clash, flags_given in (
        (args.quantize and args.share, "--quantize and --share"),
        (args.stream and args.share, "--stream and --share"),
        (args.keep_palette_order and args.colors, "--keep-palette-order and -c"),
        (args.kind == "sprites" and args.columns, "--kind sprites and -Z"),
        (args.kind == "sprites" and (args.tilemap or args.auto_tilemap), "--kind sprites and -t"),
        (args.reverse is not None and (args.kind or args.quantize), "-r and --kind or --quantize"),
        (args.reverse is not None and args.share, "-r and --share"),
        (by_place and args.quantize, "--quantize and -i or -B"),
        (by_place and args.kind == "sprites", "--kind sprites and -i or -B"),
        (args.background_color and args.kind == "font", "--kind font and -B"),
        (args.depth == 1 and (args.palette_size or 0) > 2, f"-d 1 and -s {args.palette_size}"),
    ):
        if clash:
            parser.error(f"{flags_given} cannot go together")
    if args.source and Path(args.source).suffix not in (".c", ".s"):
        parser.error("--source must end in .c or .s")
    only_palettes = args.colors and args.palette_data and not args.tile_data
    if not args.pictures and not only_palettes:
        parser.error("no picture was given; is a flag before it missing its value?")
    if args.reverse is not None and (len(args.pictures) > 1 or not args.tile_data):
        parser.error("-r needs the tiles, as -o FILE, and one picture to write")
    return args


def _is_flag_file(argument: str) -> bool:
    return argument.startswith("@") and argument != "@"


def _expand(argument: str) -> list[str]:
    """@FILE stands for the words in FILE, except on lines that start with #."""
    if not _is_flag_file(argument):
        return [argument]
    lines = read_text(Path(argument[1:])).splitlines()
    return [word for line in lines if not line.lstrip().startswith("#") for word in line.split()]


def to_options(args: argparse.Namespace, to_color: ToColor) -> Options:
    def color(text: str | None) -> int | None:
        swatch = TRANSPARENT if text == "transparent" else swatch_of(text or "")
        return None if swatch is None else color_of(swatch, to_color)

    flip_x, flip_y = args.mirror_x or args.mirror_tiles, args.mirror_y or args.mirror_tiles
    return Options(
        kind=args.kind,
        bpp=args.depth,
        unique=any((args.unique_tiles, flip_x, flip_y, args.input_tileset, args.optimize)),
        flip_x=flip_x,
        flip_y=flip_y,
        dmg=args.dmg,
        max_palettes=args.nb_palettes or HARDWARE_PALETTES,
        base_palette=args.base_palette or 0,
        keep_palette_order=args.keep_palette_order,
        transparent=color(args.transparent),
        colors_per_palette=args.palette_size,
        backdrop=color(args.background_color),
        max_tiles=args.nb_tiles,
        base_tiles=args.base_tiles or (0, 0),
        trim=args.trim_end or 0,
        columns=args.columns,
        region=args.slice,
        characters=(args.characters or ASCII) if args.kind == "font" else None,
        tall=args.sprite_size == "8x16",
        frame=args.frame,
        pivot=args.pivot,
        quantize=args.quantize,
        dither=args.dither,
        favor_color=args.favor_color,
        animated=args.animated,
        optimize=args.optimize,
        stream=args.stream if args.source else False,
    )
