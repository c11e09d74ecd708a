"""`cartsmith report`."""

from cartsmith.cli.build import build_aloud, build_parser
from cartsmith.report.step import REPORT, report_file


def main(argv: list[str]) -> int:
    parser = build_parser(
        "report", "Build, then write build/report.html: memory maps, assets and screenshots."
    )
    plan = build_aloud(parser.parse_args(argv), REPORT)
    print(report_file(plan).as_uri())
    return 0
