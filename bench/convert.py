"""The converter that the benchmark's Makefile calls: `convert.py asset|template FOLDER`.

One process makes all the pictures, or all the templates, with no checks and no records.
"""

import sys
from pathlib import Path

from cartsmith.project.files.future import ProjectFiles
from cartsmith.project.plan import Plan
from cartsmith.project.steps import assets, templates

if __name__ == "__main__":
    group, folder = sys.argv[1:]
    plan = Plan(ProjectFiles(Path.cwd(), Path(folder).resolve()))
    for step in (assets if group == "asset" else templates).PROVIDER.steps(plan):
        step.action()
