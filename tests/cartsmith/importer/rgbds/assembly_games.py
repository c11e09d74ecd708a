"""Small games in RGBDS assembly, and a comparison with their own builds."""

import os
import subprocess
import sys
from pathlib import Path

from cartsmith.project import build
from cartsmith.toolchain.compile.rgbds.program import find_rgbasm
from tests.cartsmith.importer.projects import contents, draw, imported
from tests.files import write

RGBASM = find_rgbasm()

LINK = "rgbasm -o main.o main.asm\nrgblink -o quest.gb main.o\n"
FIX = "rgbfix -v -p 0xFF quest.gb\n"
# Writes its first file backwards, to its last.
REVERSE = """\
#!/usr/bin/env python3
import sys
data = open(sys.argv[1], "rb").read()
open(sys.argv[-1], "wb").write(data[::-1])
"""


def game(*lines, header="ds $150 - @, 0"):
    start = f'SECTION "Header", ROM0[$100]\nnop\njp Start\n{header}\nSECTION "Main", ROM0\n'
    return start + "Start: jr Start\n" + "".join(f"{line}\n" for line in lines)


def section(name, *lines):
    return f'SECTION "{name}", ROM0\n' + "".join(f"{line}\n" for line in lines)


def lay_out(root, files):
    """A list is a picture's rows."""
    write(root, {name: text for name, text in files.items() if not isinstance(text, list)})
    for name, content in files.items():
        if isinstance(content, list):
            draw(root / name, content)
        elif name.endswith((".py", ".sh")):
            (root / name).chmod(0o755)


def run_own_build(root, command):
    folders = [RGBASM.parent, Path(sys.executable).parent, os.environ["PATH"]]
    environment = os.environ | {"PATH": os.pathsep.join(map(str, folders))}
    subprocess.run(["sh", "-c", command], cwd=root, env=environment, check=True)


def import_to_same_rom(top, files, command, *, folder=".", was_built=False):
    """`command` is the game's own build, which leaves quest.gb. `top / "ours"` is imported."""
    theirs, ours = top / "theirs" / folder, top / "ours" / folder
    lay_out(top / "theirs", files)
    lay_out(top / "ours", files)
    for root in (theirs, ours) if was_built else (theirs,):
        run_own_build(root, command)
    before = contents(ours)
    result = imported(ours, {})
    after = contents(ours)
    assert {p: after[p] for p in after if p.name not in ("cart.yaml", "dodo.py")} == before
    [wanted], [got] = theirs.rglob("quest.gb"), build(ours).roms.values()
    assert got.read_bytes() == wanted.read_bytes()
    return result
