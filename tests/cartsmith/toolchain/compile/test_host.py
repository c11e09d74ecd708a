import ctypes
import importlib
import locale
import sys
import sysconfig
from pathlib import Path

import pytest

from cartsmith.cli import doctor
from cartsmith.errors import CartsmithError
from cartsmith.toolchain.compile import host
from cartsmith.toolchain.compile.host import SHARED_LIBRARY_SUFFIX, build_shared_library
from cartsmith.toolchain.programs.process import run
from tests.files import stand_in, write


def test_a_library_with_its_dependencies_and_warnings(tmp_path):
    root = tmp_path / "é x"
    files = {
        "a.c": '#include "a b.h"\nint answer(void) { return half() * FACTOR; }\n',
        "b/a.c": "int half(void) {\n int unused;\n return 21;\n}\n",
        "include/a b.h": "int half(void);\n",
    }
    write(root, files)
    output = root / f"build/core{SHARED_LIBRARY_SUFFIX}"
    sources = [root / "a.c", root / "b/a.c"]
    result = build_shared_library(sources, [root / "include"], {"FACTOR": 2}, output)
    assert ctypes.CDLL(str(output)).answer() == 42
    assert set(result.dependencies) >= {root / name for name in files}
    assert [(each.file, each.line) for each in result.warnings] == [(root / "b/a.c", 2)]
    assert list(output.parent.iterdir()) == [output]


def test_an_error_names_file_and_line(tmp_path):
    write(tmp_path, {"a.c": "\nint f(void) { return missing; }\n"})
    with pytest.raises(CartsmithError) as caught:
        build_shared_library([tmp_path / "a.c"], [], {}, tmp_path / "out")
    assert (caught.value.problems[0].file, caught.value.problems[0].line) == (tmp_path / "a.c", 2)
    assert not (tmp_path / "out").exists()


def test_a_wrong_cc_is_named(monkeypatch):
    monkeypatch.setenv("CC", "no-such-compiler -O2")
    with pytest.raises(CartsmithError, match="no-such-compiler"):
        host.find_host_compiler()


def test_with_no_compiler_the_ziglang_wheel_is_used(tmp_path, monkeypatch):
    monkeypatch.delenv("CC", raising=False)
    monkeypatch.setenv("PATH", str(tmp_path))
    before = host.host_compiler_identity()
    write(tmp_path, {"ziglang/__init__.py": ""})
    zig = stand_in(tmp_path / "ziglang/zig", "")
    monkeypatch.setattr(sys, "path", [str(tmp_path), *sys.path])
    importlib.invalidate_caches()
    program, *words = host.find_host_compiler()
    assert (Path(program), words) == (zig, ["cc"])
    assert host.host_compiler_identity() == before


@pytest.mark.parametrize(
    ("target", "is_used"),
    [
        ("x86_64-w64-mingw32", True),
        ("x86_64-w64-windows-gnu", True),
        ("mingw32", False),
        ("x86_64-pc-cygwin", False),
        ("x86_64-pc-windows-msvc", False),
    ],
)
def test_on_windows_a_compiler_must_make_a_dll_for_python(tmp_path, monkeypatch, target, is_used):
    program = stand_in(tmp_path / "clang", f"print({target!r})")
    monkeypatch.delenv("CC", raising=False)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(sysconfig, "get_platform", lambda: "win-amd64")
    found = host.find_host_compiler() or ["nothing"]
    assert (Path(found[0]) == program) == is_used


def test_messages_in_the_systems_code_page(monkeypatch):
    monkeypatch.setattr(locale, "getencoding", lambda: "cp1252")
    for encoding in ("utf-8", "cp1252"):
        code = f"import os; os.write(1, {'é.c:1: no'.encode(encoding)})"
        assert run([sys.executable, "-c", code]).output == "é.c:1: no"


def test_doctor_tries_the_real_compilers(toolchain, monkeypatch, capsys):
    monkeypatch.setenv("CARTSMITH_TOOLCHAIN", toolchain.name)
    assert doctor.main([]) == 0
    assert f"builds use {toolchain}; a trial ROM linked" in capsys.readouterr().out
