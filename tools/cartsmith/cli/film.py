"""`cartsmith film`."""

from pathlib import Path
from typing import get_args

from cartsmith.base.errors import CartsmithError, display_path, report
from cartsmith.base.files.file_kinds import start_of
from cartsmith.base.files.outputs import Form, Output, check_outputs, write_outputs
from cartsmith.cli.build import chosen_game, game_parser
from cartsmith.cli.shared.games import add_target_argument
from cartsmith.cli.shared.script_arguments import add_script_arguments
from cartsmith.emulator import film
from cartsmith.emulator.names import Model
from cartsmith.report.script import read_script

_MAKERS = {".gif": film.gif, ".png": film.last_frame_png}
_LARGEST_SCALE = 8


def main(argv: list[str]) -> int:
    parser = game_parser("film", "Build, play a recording, and write it as a GIF or a screenshot.")
    parser.add_argument(
        "-o",
        "--output",
        required=True,
        type=Path,
        metavar="FILE",
        help="a .gif of the frames, or a .png of the last",
    )
    add_script_arguments(parser, "film")
    parser.add_argument(
        "--scale",
        type=int,
        choices=range(1, _LARGEST_SCALE + 1),
        default=1,
        metavar="N",
        help=f"enlarge each pixel, up to {_LARGEST_SCALE} times (default: 1)",
    )
    parser.add_argument(
        "--model", choices=get_args(Model), help="default: that of --inputs, or else as for `play`"
    )
    add_target_argument(parser, "the one that a test takes")
    options = parser.parse_args(argv)
    script = read_script(options.inputs, options.first, options.frames)
    output, make = Output(options.output, _FILM), _MAKERS.get(options.output.suffix.lower())
    if make is None:
        raise CartsmithError("a film's name ends in .gif or .png", file=options.output)
    if make is film.gif and len(script.span) > film.LONGEST_GIF:
        raise CartsmithError(
            f"{len(script.span):,} frames are over a GIF's limit of {film.LONGEST_GIF:,}",
            file=options.inputs,
            hint="choose a part with --from and --frames",
        )
    check_outputs([output])
    game = chosen_game(options)
    console = script.console(game, options.model or script.model or game.cartridges[0].model)
    console.on_fault = lambda fault: report(fault.as_warning)
    content = make(console, script.recording, script.span, options.scale)
    write_outputs([output._replace(content=content)])
    first, last = script.span[0], script.span[-1]
    frames = f"frames {first} to {last}" if make is film.gif else f"frame {last}"
    print(f"Wrote {display_path(options.output)}: {frames} on a {console.model.upper()}")
    return 0


def _is_own_film(path: Path) -> bool:
    return film.STAMP.encode() in start_of(path)


_FILM = Form("a film", _is_own_film)
