"""`cartsmith build`, and the arguments that it shares with the commands that build first."""

import argparse
from pathlib import Path

from cartsmith.project.builder import Builder
from cartsmith.project.plan import Plan
from cartsmith.project.progress import Progress
from cartsmith.project.runner import make_plan, run
from cartsmith.project.step import PROFILES, Group

_MAX_JOBS = 1024


def folder_parser(command: str, description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog=f"cartsmith {command}", description=description)
    parser.add_argument(
        "dir", nargs="?", type=Path, default=Path(), metavar="DIR", help="the game (default: here)"
    )
    return parser


def build_parser(command: str, description: str) -> argparse.ArgumentParser:
    parser = folder_parser(command, description)
    parser.add_argument("--profile", choices=PROFILES, default=PROFILES[0], help="default: release")
    parser.add_argument(
        "-j", "--jobs", type=_job_count, metavar="N", help="steps at once (default: one a core)"
    )
    return parser


def build_aloud(options: argparse.Namespace, *goals: Group) -> Plan:
    """Builds the ROMs, and the further `goals`, showing each step."""
    builder = Builder(make_plan(options.dir, options.profile), Progress())
    run(builder, (Group.LINK, *goals), options.jobs)
    builder.progress.say(builder.closing_lines())
    return builder.plan


def main(argv: list[str]) -> int:
    parser = build_parser("build", "Build a game into DIR/build, doing only what is out of date.")
    parser.add_argument("--host", action="store_true", help="build the shared library too")
    options = parser.parse_args(argv)
    build_aloud(options, *([Group.HOST] if options.host else []))
    return 0


def _job_count(text: str) -> int:
    if not (text.isdecimal() and 1 <= int(text) <= _MAX_JOBS):
        raise argparse.ArgumentTypeError(f"must be a number from 1 to {_MAX_JOBS}")
    return int(text)
