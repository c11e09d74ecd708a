"""`cartsmith profile`."""

from collections.abc import Iterator
from typing import get_args

from cartsmith.base.errors import CartsmithError, report
from cartsmith.base.files.outputs import Form, Output, check_outputs, write_outputs
from cartsmith.cli.build import chosen_game, game_parser
from cartsmith.cli.shared.games import add_target_argument
from cartsmith.cli.shared.script_arguments import add_script_arguments, number_from
from cartsmith.emulator.names import Model
from cartsmith.emulator.watchdog.timeline import Timeline
from cartsmith.report import findings
from cartsmith.report.profiling import Run, profile_game
from cartsmith.report.script import read_script

_CHART_COLUMNS, _CHART_ROWS = 72, 10
_CSV_HEADING = "frame,busy,polling,missed"
_CSV = Form.starting_with("a table of frames", _CSV_HEADING)


def main(argv: list[str]) -> int:
    parser = game_parser("profile", "Build, run the ROM, and show where each frame's cycles go.")
    add_script_arguments(parser)
    parser.add_argument(
        "--model", choices=get_args(Model), help="default: that of --inputs, or else the slowest"
    )
    add_target_argument(parser, "the one that a test takes")
    parser.add_argument(
        "--top",
        type=number_from(1),
        default=findings.TOP_ROUTINES,
        metavar="N",
        help="routines in each table (default: %(default)s)",
    )
    parser.add_argument(
        "--sort", choices=("own", "total"), help="`total` takes in callees (default: own)"
    )
    parser.add_argument("--csv", metavar="FILE", help="write a row for each frame")
    options = parser.parse_args(argv)
    script = read_script(options.inputs, options.first, options.frames)
    inputs = [options.inputs] if options.inputs else []
    if options.csv:
        check_outputs([Output(options.csv, _CSV)], inputs)
    game = chosen_game(options)
    run = profile_game(game, script, options.model or script.model or game.models[0])
    if run.timeline.has_figures:
        print("\n".join(_lines(run, options.top, options.sort == "total")), flush=True)
    if options.csv:
        write_outputs([Output(options.csv, _CSV, "".join(_csv(run.timeline)).encode())], inputs)
    for fault in run.timeline.faults:
        report(fault.as_warning)
    if crash := run.timeline.crash:
        raise CartsmithError([crash.dated])
    return 0


def _lines(run: Run, top: int, by_total: bool) -> Iterator[str]:
    yield from ("", findings.heading(run), "", *_chart(run.timeline), "")
    for label, text in findings.facts(run.timeline):
        yield f"{label:15}{text}"
    for table in findings.tables(run.timeline, top, by_total):
        yield f"\n{table.title}"
        yield f"{'own':>13} {'share':>6} {'total':>13} {'calls':>9}  routine"
        for name, cost in table.rows:
            share = cost.own / (table.busy or 1)
            yield f"{cost.own:13,} {share:6.1%} {cost.total:13,} {cost.calls:9,}  {name}"
        yield f"{table.busy:13,} M-cycles busy"


def _chart(timeline: Timeline) -> Iterator[str]:
    """In ASCII, which every console and pipe can carry."""
    columns = findings.columns(timeline, _CHART_COLUMNS)
    for row in range(_CHART_ROWS, 0, -1):
        label = f"{row / _CHART_ROWS:.0%}" if row in (_CHART_ROWS, _CHART_ROWS // 2) else ""
        yield f"{label:>4} |{''.join(_cell(column, row) for column in columns)}".rstrip()
    yield "     +" + "".join("~" if each.shown < len(each.frames) else "-" for each in columns)
    first, last = str(timeline.span[0]), str(timeline.span[-1])
    yield f"{'':6}{first} {last:>{max(0, len(columns) - len(first) - 1)}}"
    width = len(columns[0].frames)
    each = f"; a column shows the busiest of {width:,} frames" if width > 1 else ""
    yield f"{'':6}# busy, X missed, ~ LCD off{each}"


def _cell(column: findings.Column, row: int) -> str:
    height = findings.share(column.busiest.busy) * _CHART_ROWS if column.busiest else 0
    if height >= row - 0.5:
        return "X" if column.missed else "#"
    return "." if row == 1 and height else " "


def _csv(timeline: Timeline) -> Iterator[str]:
    yield f"{_CSV_HEADING}\n"
    for frame in timeline.frames:
        busy, polling = findings.share(frame.busy), findings.share(frame.polling)
        yield f"{frame.number},{busy:.5f},{polling:.5f},{frame.missed:d}\n"
