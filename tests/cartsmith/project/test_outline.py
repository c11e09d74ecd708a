"""doit's short cut is taken when nothing changed, and only then."""

import dataclasses
import shutil

import pytest

from cartsmith import toolchain
from cartsmith.errors import CartsmithError
from cartsmith.project import build, outline
from tests.cartsmith.project.tiny import draw, make_tiny, replace, rom_of, run_as_doit
from tests.files import write


@pytest.fixture
def root(tmp_path):
    root = make_tiny(tmp_path / "tiny")
    assert run_as_doit(root)
    return root


def test_every_kind_of_change_is_seen(root):
    changes = [
        lambda: replace(root / "cart.yaml", "42", "43"),
        lambda: replace(root / "art/assets.yaml", "tiles", "tiles, bpp: 1"),
        lambda: draw(root / "art/dots.png", [(2, 2)]),
        lambda: replace(root / "numbers.yaml", "3", "4"),
        lambda: replace(root / "include/factor.h", "2", "4"),
        lambda: write(root, {"src/factor.h": "#define FACTOR 8\n"}),
        lambda: write(root, {"src/new/new.c": "const char fresh = 1;\n"}),
        lambda: shutil.rmtree(root / "src/new"),
    ]
    for change in changes:
        assert not run_as_doit(root)
        before = rom_of(root)
        change()
        assert run_as_doit(root)
        assert rom_of(root) != before


def test_so_is_a_change_of_anything_but_the_sources(root, tmp_path, monkeypatch):
    assert run_as_doit(shutil.copytree(root, tmp_path / "copy"))
    (root / "build/tiny.sym").unlink()
    assert run_as_doit(root)
    build(root, defines={"ANSWER": 1})
    assert run_as_doit(root)
    assert run_as_doit(root, "debug")
    assert not run_as_doit(root, "debug")
    newer = dataclasses.replace(toolchain.find_toolchain(), identity="newer")
    monkeypatch.setattr(outline, "installed_toolchain", lambda: newer)
    assert run_as_doit(root, "debug")


def test_a_second_cart_file_is_still_refused(root):
    write(root, {"gb/cart.yaml": ""})
    with pytest.raises(CartsmithError, match="keep one"):
        run_as_doit(root)


@pytest.mark.parametrize(
    ("name", "old", "new"), [("cart.yaml", "42", "43"), ("src/twice.c", "FACTOR;", "16;")]
)
def test_a_file_saved_during_the_build_is_not_lost(root, monkeypatch, name, old, new):
    compile_source = toolchain.compile_source

    def compile_then_save(*arguments):
        compiled = compile_source(*arguments)
        replace(root / name, old, new)
        return compiled

    replace(root / "include/factor.h", "2", "4")
    with monkeypatch.context() as patch:
        patch.setattr(toolchain, "compile_source", compile_then_save)
        run_as_doit(root)
    before = rom_of(root)
    run_as_doit(root)
    assert rom_of(root) != before
