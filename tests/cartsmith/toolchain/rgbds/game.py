"""The least that a game in RGBDS assembly needs, and RGBDS's own build of it to compare with."""

import subprocess

import pytest

from cartsmith.project import build
from cartsmith.toolchain.compile.rgbds.program import find_rgbasm
from tests.cartsmith.project.tiny import byte_at
from tests.files import write

needs_rgbds = pytest.mark.skipif(
    not find_rgbasm(), reason="rgbasm is neither on PATH nor in $RGBDS"
)

ENTRY = 'SECTION "entry", ROM0[$100]\n\tjp Start\n\tds $150 - @, 0\n'
START = 'SECTION "start", ROM0\nStart::\n\tjr Start\n'
VALUE = 'SECTION "value", ROM0\nValue::\n'


def make_game(root, code="", keys="", **files):
    """`code` ends main.asm. `keys` may replace `sources`."""
    sources = "" if "sources:" in keys else "sources: [main.asm]\n"
    cart = f"name: game\n{sources}{keys}\n"
    write(root, {"cart.yaml": cart, "main.asm": f"{ENTRY}{START}{code}\n"} | files)
    return root


def rom_path(root, **options):
    [path] = build(root, **options).roms.values()
    return path


def value(root, **options):
    """Builds, and returns the byte at the label `Value`."""
    return byte_at(rom_path(root, **options), "Value")


def by_rgbds(root, *, assemble=(), link=(), fix=("-p", "0xFF", "-v")):
    """The ROM of main.asm."""
    for program, *words in (
        ("rgbasm", *assemble, "-o", "own.o", "main.asm"),
        ("rgblink", *link, "-o", "own.gb", "own.o"),
        ("rgbfix", *fix, "own.gb"),
    ):
        tool = find_rgbasm().with_stem(program)
        subprocess.run([tool, *words], cwd=root, check=True, capture_output=True)
    return (root / "own.gb").read_bytes()
