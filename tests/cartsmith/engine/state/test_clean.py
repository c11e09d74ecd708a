"""Builds and `clean` delete only what cartsmith wrote."""

import errno
import hashlib
import json
import os
from pathlib import Path

import pytest

from cartsmith.cli import main
from cartsmith.project import build
from tests.cartsmith.project.tiny import add_keys, doit, draw, make_tiny, replace, value_of
from tests.files import write

needs_links = pytest.mark.skipif(os.name == "nt", reason="symbolic links need a privilege")


def files_in(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


def test_a_users_files_stay_wherever_they_lie(tmp_path):
    mine = {
        "obj/notes.txt",
        "obj/release/src/x.o",
        "generated/a.h",
        "generated/x/y.c",
        ".steps/a",
        ".a.partial",
        "tiny.cdb",
    }
    write(make_tiny(tmp_path) / "build", dict.fromkeys(mine, "mine"))
    build(tmp_path, host=True)
    assert files_in(tmp_path / "build") > mine
    assert main(["clean", str(tmp_path)]) == 0
    assert files_in(tmp_path / "build") == mine


def test_a_declared_input_among_the_generated_files(tmp_path):
    write(make_tiny(tmp_path), {"build/generated/mine.c": "const char mine = 5;\n"})
    for entry in ("build/generated/mine.c", "build/generated", "build/generated/*.c"):
        add_keys(tmp_path, f"sources: [src, {entry}]")
        assert (
            value_of(tmp_path, "mine")
            == value_of(tmp_path, "mine", build_dir=tmp_path / "other")
            == 5
        )


@pytest.mark.parametrize("is_listed", [False, True])
def test_a_generated_file_that_the_user_took_over_stays(tmp_path, is_listed):
    build(make_tiny(tmp_path))
    replace(tmp_path / "cart.yaml", "  - {template: table.c.j2, data: numbers.yaml}\n", "")
    if is_listed:
        add_keys(tmp_path, "sources: [src, build/generated/table.c]")
    else:
        replace(tmp_path / "build/generated/table.c", "3", "4")
    build(tmp_path)
    assert (tmp_path / "build/generated/table.c").exists()


@needs_links
@pytest.mark.parametrize("target", ["art", "src"])
def test_the_folder_that_generated_links_to_keeps_its_files(tmp_path, target):
    before = files_in(make_tiny(tmp_path) / target)
    (tmp_path / "build").mkdir()
    (tmp_path / "build/generated").symlink_to(tmp_path / target)
    for _ in range(2):
        build(tmp_path)
    assert main(["clean", str(tmp_path)]) == 0
    assert files_in(tmp_path / target) == before


def test_the_picture_of_an_error_is_cleaned(tmp_path):
    write(make_tiny(tmp_path), {"art/assets.yaml": "dots: {kind: tiles, max_tiles: 1}"})
    draw(tmp_path / "art/dots.png", [(0, 0)], width=16)
    assert main(["build", str(tmp_path)]) == 1
    assert (tmp_path / "build/generated/dots.errors.png").exists()
    assert main(["clean", str(tmp_path)]) == 0
    assert not (tmp_path / "build").exists()


def test_what_the_first_format_of_record_lists_is_still_removed(tmp_path):
    digest = hashlib.sha256(b"old").hexdigest()
    body = json.dumps(
        {"settings": "s", "inputs": {}, "outputs": {"generated/old.h": digest}, "summary": ""}
    )
    record = f"{hashlib.sha256(body.encode()).hexdigest()}\n{body}"
    write(make_tiny(tmp_path) / "build", {"generated/old.h": "old", ".steps/0.record": record})
    build(tmp_path)
    assert not (tmp_path / "build/generated/old.h").exists()


@pytest.fixture
def refuse(monkeypatch):
    """Root may write anywhere, so the system's refusal is staged."""

    def refuse_one(number, name, only):
        real = getattr(Path, name)

        def method(path, *arguments, **options):
            if only(path) and (name != "open" or arguments[:1] == ("ab",)):
                raise OSError(number, os.strerror(number), str(path))
            return real(path, *arguments, **options)

        monkeypatch.setattr(Path, name, method)

    def refuse(number, *methods, only=lambda path: True):
        for name in methods:
            refuse_one(number, name, only)

    return refuse


def test_a_read_only_build_folder_gets_a_message(tmp_path, refuse, capsys):
    build(make_tiny(tmp_path))
    refuse(errno.EROFS, "unlink", "rmdir", "write_bytes", "open")
    assert main(["build", str(tmp_path)]) == 0
    replace(tmp_path / "numbers.yaml", "3", "4")
    for name in ("build", "clean"):
        capsys.readouterr()
        assert main([name, str(tmp_path)]) == 1
        output = capsys.readouterr()
        assert os.strerror(errno.EROFS) in output.err
        assert "built" not in output.out


def test_a_mounted_build_folder_is_emptied(tmp_path, refuse, capsys):
    build(make_tiny(tmp_path))
    refuse(errno.EBUSY, "rmdir", only=lambda path: path == tmp_path / "build")
    assert main(["clean", str(tmp_path)]) == 0
    assert "it is a mount point" in capsys.readouterr().err
    assert list((tmp_path / "build").iterdir()) == []


def test_a_file_in_the_place_of_the_build_folder(tmp_path):
    write(make_tiny(tmp_path), {"build": "a script"})
    assert "build" in doit(tmp_path, status=1).stderr
    doit(tmp_path, "clean")
    assert (tmp_path / "build").read_text() == "a script"
