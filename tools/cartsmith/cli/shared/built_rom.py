"""Finds the ROMs that `watch` has built, for `play --live`."""

import argparse
from pathlib import Path

from cartsmith.engine.state.awaited_tasks import last_awaited
from cartsmith.engine.step import TaskTargets
from cartsmith.project.files.future import ProjectFiles
from cartsmith.project.plan import Plan
from cartsmith.project.request import BuildRequest


def last_plan(options: argparse.Namespace) -> Plan:
    """The plan of a build that another process has just made. It runs no code of the game's."""
    request = BuildRequest(options.dir, options.profile, options.variant)
    made = frozenset(map(Path, last_awaited(request.build_dir).targets))
    files = ProjectFiles(request.root, request.build_dir, TaskTargets(made))
    return Plan(files, variant=request.final_version or None)
