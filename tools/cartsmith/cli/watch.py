"""`cartsmith watch`: builds, waits for a file to change, and builds again, all in one process."""

import argparse
import gc
import os
import sys
import traceback
from contextlib import suppress
from pathlib import Path

from cartsmith.base import errors
from cartsmith.cli.build import build_aloud, build_parser
from cartsmith.cli.shared.build_result import BuildResult, as_record
from cartsmith.cli.shared.changes import Changes
from cartsmith.engine.tasks.dodo import run_doit
from cartsmith.project.cart import find_cart_file
from cartsmith.project.request import BuildRequest


def main(argv: list[str]) -> int:
    parser = build_parser("watch", "Build again whenever a file is saved, until Ctrl-C.")
    parser.add_argument("--doit", action="store_true", help=argparse.SUPPRESS)
    parser.add_argument("--send-results", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args(argv)
    root = options.dir.resolve()
    find_cart_file(root)
    with suppress(KeyboardInterrupt):
        changes = Changes(root)
        while True:
            with changes.building():
                result = _build(root, options)
            if result.status == errors.EXIT_INTERRUPTED:
                break
            print(f"{'Failed' if result.status else 'Built'}; waiting for a change.", flush=True)
            if options.send_results:
                print(as_record(result), flush=True)
            gc.collect()  # Now, so that the next build need not.
            changes.wait()
    return 0


def _build(root: Path, options: argparse.Namespace) -> BuildResult:
    """No failure is fatal, and nothing that dodo.py changes lasts into the next build."""
    problems: list[errors.Problem] = []

    def build() -> int:
        if options.doit and not (options.defines or options.no_cache):
            request = BuildRequest(root, options.profile, options.variant, strict=options.strict)
            return run_doit(root, request.variables)
        try:
            build_aloud(options)
        except errors.CartsmithError as error:
            problems.extend(error.problems)
            raise
        return 0

    environment = dict(os.environ)
    try:
        return BuildResult(errors.run_command(build), problems)
    except (Exception, SystemExit):
        traceback.print_exc()
        return BuildResult(errors.EXIT_FAILURE)
    finally:
        if os.environ != environment:
            os.environ.clear()
            os.environ.update(environment)
        sys.modules.pop("cartsmith.tasks", None)  # It holds DOIT_CONFIG.
