"""Files that another program holds open. Outside Windows, `held` imitates its refusals."""

import ctypes
import errno
import os
import shutil
import threading
from contextlib import contextmanager
from pathlib import Path

import pytest

from cartsmith.base.files import in_use
from cartsmith.base.files.atomic import write_atomic
from cartsmith.engine.state.clean import clean
from cartsmith.errors import CartsmithError
from cartsmith.project import build
from tests.cartsmith.project.tiny import make_tiny, replace, roms_in


@contextmanager
def held(path, *, as_library=False):
    """As an emulator holds a ROM. A loaded library can still be renamed."""
    if os.name == "nt":
        if as_library:
            from _ctypes import FreeLibrary

            library = ctypes.CDLL(str(path))
            yield
            FreeLibrary(library._handle)
        else:
            with path.open("rb"):
                yield
        return

    identity = path.stat().st_ino

    def refusing(method, guarded):
        def call(*paths, **options):
            if any(each.exists() and each.stat().st_ino == identity for each in paths[guarded]):
                error = PermissionError(errno.EACCES, "Access is denied")
                error.winerror = 5
                raise error
            return method(*paths, **options)

        return call

    with path.open("rb"), pytest.MonkeyPatch.context() as patch:
        patch.setattr(Path, "unlink", refusing(Path.unlink, slice(1)))
        patch.setattr(Path, "replace", refusing(Path.replace, slice(1, 2)))
        if not as_library:
            patch.setattr(Path, "rename", refusing(Path.rename, slice(1)))
        yield


@pytest.mark.parametrize("change", [in_use.remove, lambda path: write_atomic(path, "new")])
def test_a_file_that_is_held_for_a_moment_is_waited_for(tmp_path, monkeypatch, change):
    path, is_waiting, pause = tmp_path / "file", threading.Event(), in_use.time.sleep
    path.write_text("old")
    monkeypatch.setattr(in_use, "PATIENCE_SECONDS", 60)
    monkeypatch.setattr(in_use.time, "sleep", lambda seconds: (is_waiting.set(), pause(seconds)))
    changing = threading.Thread(target=change, args=[path])
    with held(path):
        changing.start()
        assert is_waiting.wait(60)
        assert path.read_text() == "old"
    changing.join()
    left = [file.read_text() for file in tmp_path.iterdir()]
    assert left == ([] if change is in_use.remove else ["new"])


def test_a_rom_that_an_emulator_holds_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(in_use, "PATIENCE_SECONDS", 0)
    rom = build(make_tiny(tmp_path)).roms["dual"]
    before = rom.read_bytes()
    replace(tmp_path / "include/factor.h", "2", "4")
    with held(rom):
        with pytest.raises(CartsmithError, match=r"tiny\.gb: it is open in another program"):
            build(tmp_path)
        assert roms_in(tmp_path) == ["tiny.gb"]
    build(tmp_path)
    assert rom.read_bytes() != before


def test_a_loaded_library_is_rebuilt_and_later_cleaned(tmp_path, monkeypatch):
    monkeypatch.setattr(in_use, "PATIENCE_SECONDS", 0)
    library = build(make_tiny(tmp_path), rom=False, host=True).library
    replace(tmp_path / "include/factor.h", "2", "4")
    with held(library, as_library=True):
        build(tmp_path, rom=False, host=True)
        copy = shutil.copy(library, tmp_path / f"copy{library.suffix}")
        assert ctypes.CDLL(str(copy)).twice(1) == 4
        with pytest.raises(CartsmithError, match="open in another program"):
            clean(tmp_path / "build")
    clean(tmp_path / "build")
    assert not (tmp_path / "build").exists()
