"""A project that has one of everything, and builds in a moment."""

import os
import shutil
import subprocess
import sys

import pytest
from PIL import Image

from cartsmith.engine.running.progress import Progress
from cartsmith.engine.tasks.schedule import run_tasks
from cartsmith.errors import CartsmithError
from cartsmith.project import build
from cartsmith.project.request import BuildRequest
from cartsmith.report.step import PROVIDER
from cartsmith.rom import read_symbols
from tests.files import write

NAMED_STEPS = ("rule", "asset", "template", "compile")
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
        self.steps.add(f"{group} {name}" if group in NAMED_STEPS else group)
        return super().running(title)


def steps_run(root, goal="build", profile="release", jobs=None, variant=None):
    """Builds, and returns which steps that took."""
    log = Log()
    run_tasks(BuildRequest(root, profile, variant, more=lambda: [PROVIDER]), [goal], log, jobs=jobs)
    return log.steps


def add_keys(root, text):
    """Adds top-level keys to cart.yaml, each in the place of any one-line key of its name."""
    keys = {line.partition(":")[0] for line in text.splitlines() if line[:1].isalpha()}
    lines = (root / "cart.yaml").read_text(encoding="utf-8").splitlines()
    kept = [line for line in lines if line.partition(":")[0] not in keys]
    write(root, {"cart.yaml": "\n".join([*kept, text.rstrip()]) + "\n"})


def byte_at(rom, name):
    symbol = read_symbols(rom.with_suffix(".sym"))[name]
    return rom.read_bytes()[symbol.address + max(symbol.bank - 1, 0) * 0x4000]


def rom_of(root):
    return (root / "build/tiny.gb").read_bytes()


def roms_in(root):
    return sorted(path.name for path in (root / "build").glob("*.gb*"))


def start(module, *arguments, cwd, env=(), **options):
    # Python would miss an edit to dodo.py that was made within the same second.
    shutil.rmtree(os.path.join(cwd, "__pycache__"), ignore_errors=True)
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


def doit(root, *arguments, status=0, **options):
    result = command("doit", *arguments, cwd=root, **options)
    assert result.returncode == status, result.stdout + result.stderr
    return result


def error_of(root, **options):
    """The message of a build that must fail, and so leave no ROM."""
    with pytest.raises(CartsmithError) as caught:
        build(root, **options)
    assert roms_in(root) == []
    return str(caught.value).replace(f"{root}{os.sep}", "")


def value_of(root, name, **options):
    """Builds, and returns the first byte of that constant."""
    return byte_at(build(root, **options).roms["dual"], f"_{name}")
