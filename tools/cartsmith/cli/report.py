"""`cartsmith report`."""

from cartsmith.cli.build import build_aloud, build_parser
from cartsmith.project.step import Group


def main(argv: list[str]) -> int:
    parser = build_parser(
        "report", "Build, then write build/report.html: memory maps, assets and screenshots."
    )
    plan = build_aloud(parser.parse_args(argv), Group.REPORT)
    print(plan.report.as_uri())
    return 0
