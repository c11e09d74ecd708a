"""`cartsmith report`."""

from cartsmith.base.files.atomic import write_if_changed
from cartsmith.cli.build import build_aloud, build_parser
from cartsmith.cli.shared.script_arguments import add_script_arguments
from cartsmith.report.script import read_script
from cartsmith.report.step import REPORT, report_file


def main(argv: list[str]) -> int:
    parser = build_parser(
        "report",
        "Build, then write build/report.html: memory maps, assets, screenshots and a profile.",
    )
    add_script_arguments(parser)
    options = parser.parse_args(argv)
    if options.inputs or options.first or options.frames:
        # Outside the step, which then sees that its page has changed, and writes its own next time.
        from cartsmith.report.page import render_page

        script = read_script(options.inputs, options.first, options.frames)
        plan = build_aloud(options).plan
        write_if_changed(report_file(plan), render_page(plan, script))
    else:
        plan = build_aloud(options, REPORT).plan
    print(report_file(plan).as_uri())
    return 0
