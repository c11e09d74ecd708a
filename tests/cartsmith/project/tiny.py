"""A project that has one of everything, and builds in a moment."""

import os
import subprocess
import sys
from unittest import mock

from PIL import Image

from cartsmith.project import session
from cartsmith.project.builder import Builder
from cartsmith.project.progress import Progress
from cartsmith.project.runner import make_plan, run
from cartsmith.project.step import EXTRAS, Group
from tests.files import write

FILES = {
    "cart.yaml": """\
name: tiny
targets: [dual, cgb]
sources: [src]
include: [include]
defines: {ANSWER: 42}
assets: art/assets.yaml
templates:
  - {template: table.c.j2, data: numbers.yaml}
host: {sources: [src/twice.c]}
""",
    "art/assets.yaml": "dots: {kind: tiles}\n",
    "numbers.yaml": "numbers: [1, 2, 3]\n",
    "table.c.j2": "const unsigned char table[] = { {{ numbers | join(', ') }} };\n",
    "include/factor.h": "#define FACTOR 2\n",
    "include/filler.inc": "FILLER = 7\n",
    "src/twice.c": '#include "factor.h"\nint twice(int n) { return n * FACTOR; }\n',
    "src/filler.s": '\t.include "filler.inc"\n\t.area _CODE\n_filler::\n\t.db FILLER\n',
    "src/main.c": """\
#include "dots.h"
#ifndef ANSWER
#define ANSWER 0
#endif
const unsigned char answer = ANSWER;
const unsigned char dot_count = dots_TILE_COUNT;
void main(void) { for (;;) {} }
""",
    "dodo.py": "from cartsmith.tasks import DOIT_CONFIG, task_cartsmith\n",
}


def make_tiny(root):
    write(root, FILES)
    draw(root / "art/dots.png", [(0, 0)])
    return root


def replace(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")


def draw(path, dots, width=8):
    picture = Image.new("RGB", (width, 8), "white")
    for dot in dots:
        picture.putpixel(dot, (0, 0, 0))
    picture.save(path)


class Log(Progress):
    """Keeps the steps' titles, less their counts."""

    def __init__(self):
        super().__init__(quiet=True)
        self.steps = set()

    def running(self, title):
        group, *_, name = title.split(" ")
        self.steps.add(f"{group} {name}" if group in ("asset", "template", "compile") else group)
        return super().running(title)


def steps_run(root, goal=Group.LINK, profile="release", jobs=None):
    """Builds, and returns which steps that took."""
    log = Log()
    run(Builder(make_plan(root, profile), log), [goal], jobs)
    return log.steps


def run_as_doit(root, profile="release"):
    """What doit's tasks do, without its start-up. Returns whether that took a plan."""
    with mock.patch.object(session, "_CLOCK_LAG_NS", 0):
        this = session.Session(root, profile)
    for group in Group:
        for each, name, _ in this.steps:
            if each == group and group not in EXTRAS and not this.is_current(group, name):
                this.update(group, name)
    this.finish()
    return "_builder" in vars(this)


def rom_of(root):
    return (root / "build/tiny.gb").read_bytes()


def roms_in(root):
    return sorted(path.name for path in (root / "build").glob("*.gb*"))


def start(module, *arguments, cwd, env=(), **options):
    return subprocess.Popen(
        [sys.executable, "-P", "-m", module, *map(str, arguments)],
        cwd=cwd,
        env=os.environ | {"PYTHONUTF8": "1"} | dict(env),
        encoding="utf-8",
        **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options,
    )


def command(module, *arguments, cwd, **options):
    process = start(module, *arguments, cwd=cwd, **options)
    out, err = process.communicate()
    assert "Traceback" not in out + err, out + err
    return subprocess.CompletedProcess(process.args, process.returncode, out, err)
