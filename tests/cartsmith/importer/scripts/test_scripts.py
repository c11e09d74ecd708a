"""Batch files and shell scripts. Each here builds the same ROM in its own way."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from cartsmith.errors import CartsmithError
from cartsmith.importer import import_project
from tests.cartsmith.importer.projects import (
    MAIN,
    attempt,
    constant,
    contents,
    imported,
    needs_make,
)
from tests.cartsmith.project.tiny import value_of
from tests.files import write

SOURCES = {"src/main.c": MAIN, "src/levels/Cave.c": "char cave;\n", "obj/stale.o": ""}
CART = {
    "name": "my-quest",
    "title": "MY QUEST",
    "targets": ["dmg"],
    "sources": ["src/levels/Cave.c", "src/main.c"],
    "defines": {"LIVES": 3},
}
LOOP = r"""@echo off
:: Start afresh (as ever)
rmdir /s /q obj
mkdir obj
SET GBDK_HOME=C:/gbdk
SET LCC=%GBDK_HOME%\bin\lcc -DLIVES=3
if not exist "%GBDK_HOME%\bin\lcc.exe" (
    echo GBDK ^(4.1^) is missing
    exit /b 1
)
SETLOCAL ENABLEDELAYEDEXPANSION
SET "OBJECTS="
FOR /R "SRC/" %%X IN (*.c) DO (
    REM one at a time
    echo Compiling %%~nX ...
    %LCC% -c -o obj\%%~nX.o "%%X" || goto :failed
    SET "OBJECTS=obj/%%~nX.o !OBJECTS!"
)
%LCC% -Wm-yn"MY QUEST" ^
    -o game.gb !OBJECTS! >nul 2>&1
if errorlevel 1 goto failed
pause
exit /b
:failed
lcc -o wrong.gb src\main.c
"""
BATCHES = [
    LOOP,
    r"""cd /d "%~dp0"
del obj\*.o
call :compile src\main.c & call :compile C:\Users\Someone\game\src\levels\cave.c
IF "%~1"=="clean" (GOTO :EOF) ELSE (D:\dev\GBDK\bin\lcc.exe "-Wm-ynMY QUEST" -o game.gb obj\*.o)
goto :eof
:compile
lcc -DLIVES=3 -c -o obj\%~n1.o %1
""",
    r"""set NAME=game.c
set FILES=
pushd src
for /f "delims=" %%f in ('dir /b /s *.c') do set FILES=!FILES! "%%f"
popd
if %ERRORLEVEL% NEQ 0 exit
lcc -DLIVES=3 -Wm-yn"MY QUEST" -o %NAME:.c=.gb% %FILES%
""",
]
SHELL_SCRIPTS = [
    r"""#!/usr/bin/env bash
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")"
LCC="${MY_GBDK:-$HOME/gbdk}/bin/lcc"  # the compiler
if [ ! -x "$LCC" ] || ! command -v make >/dev/null 2>&1; then
    echo "no GBDK" >&2; exit 1
fi
FLAGS=(-DLIVES=3
       '-Wm-ynMY QUEST')
compile() { "$LCC" "${FLAGS[@]}" -c -o "obj/$(basename "$1" .c).o" "$1"; }
rm -rf obj && mkdir -p obj
for file in $(find src -type f -name '*.c' | sort); do compile "$file"; done
case "${1:-all}" in
    clean|tidy) rm game.gb ;;
    *) "$LCC" "${FLAGS[@]}" -o game.gb obj/*.o 2>&1 | tee log ;;
esac
cat <<END
lcc -o wrong.gb src/main.c
END
""",
    r"""export CC=/opt/gbdk/bin/lcc
(cd src && $CC -DLIVES=3 -c main.c -o ../main.o)
find src/levels -name "*.c" | while read f; do $CC -DLIVES=3 -c -o "${f##*/}.o" $f; done
[[ -f nothing && -d src ]] && exit
$CC -Wm-yn\"MY\ QUEST\" -o game.gb {main,Cave.c}.o
""",
]


@pytest.mark.parametrize("script", BATCHES)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_batch_files(tmp_path, script, encoding):
    root = tmp_path / "my (game)" if script is LOOP else tmp_path
    result = imported(root, SOURCES | {"Make.BAT": script.replace("\n", "\r\n").encode(encoding)})
    sources = ["src/**/*.c"] if "dir /b" in script else CART["sources"]
    assert (result.cart, result.warned) == (CART | {"sources": sources}, "")


@pytest.mark.parametrize("script", SHELL_SCRIPTS)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_shell_scripts(tmp_path, script, line_end):
    write(tmp_path, SOURCES | {"build.sh": script.replace("\n", line_end)})
    before = contents(tmp_path)
    result = imported(tmp_path, {})
    sources = ["src/**/*.c"] if "{main,Cave.c}" in script else CART["sources"]
    assert (result.cart, result.warned) == (CART | {"sources": sources}, "")
    assert before.items() < contents(tmp_path).items()


def test_commands_in_a_readme(tmp_path):
    readme = "Use lcc to build:\n\nlcc -c -o main.o main.c \\\n"
    readme += 'sdasgb -plosgff -I"libc" -o player.o player.s \\\n\n'
    readme += "    `lcc -Wm-ys -o game.gb main.o player.o`\nIt's done.\n"
    cart = imported(tmp_path, {"README.md": readme, "main.c": MAIN, "player.s": ""}).cart
    assert (cart["sources"], cart["sgb"]) == (["main.c", "player.s"], True)


def test_includes_that_only_windows_finds(tmp_path):
    includes = '#include <GB\\GB.h>\n#include "cOMMON.h"\n#include "..\\Art\\Size.H"\n'
    files = {
        "make.bat": "lcc -IHeaders -Wm-yc -o game.gb source\\main.c",
        "source/main.c": includes
        + "#include <string.h>\n"
        + constant("sum", "A + B + J_UP")
        + MAIN,
        "headers/common.h": '#include "parts/a.h"\n',
        "headers/String.h": "#error this is not the compiler's\n" * (not case_blind(tmp_path)),
        "headers/parts/a.h": "#define A 10\n",
        "art/size.h": "#define B 20\n",
    }
    assert imported(tmp_path, files).cart["aliases"] == {
        "GB\\GB.h": "<gb/gb.h>",
        "cOMMON.h": "headers/common.h",
        "..\\Art\\Size.H": "art/size.h",
    }
    assert value_of(tmp_path, "sum") == 34
    write(tmp_path, {"art/size.h": "#define B 30\n"})
    assert value_of(tmp_path, "sum") == 44


def case_blind(folder):
    return folder.with_name(folder.name.upper()).exists()


@pytest.mark.parametrize(
    ("name", "script", "words"),
    [
        ("watch.bat", ":again\ntimeout 1\ngoto again\n", "does not end"),
        ("make.bat", "for %%f in (*.c) do (\nlcc %%f\n", "bracket is not closed"),
        ("make.bat", ":self\ncall :self\n", "nests too deeply"),
        ("build.sh", "which no-such-tool || exit 1; lcc main.c", "no-such-tool is not installed"),
        ("build.sh", "while true; do :; done", "does not end"),
        ("build.sh", "lcc -o 'game.gb main.c", "not closed"),
        ("build.sh", "for ((i = 0; i < 2; i++)); do :; done", "more of bash"),
    ],
)
def test_a_script_that_cannot_be_followed(tmp_path, monkeypatch, name, script, words):
    for module in ("batch", "shell"):
        monkeypatch.setattr(f"cartsmith.importer.scripts.{module}.MAX_STEPS", 20_000)
    status, _, error = attempt(tmp_path, {name: script, "main.c": MAIN})
    assert status == 1 and f"{name}: " in error and words in error


@pytest.mark.parametrize("name", ["cart.yaml", "gb/cart.yaml"])
def test_it_overwrites_nothing(tmp_path, name):
    write(tmp_path, {name: "mine", "main.c": MAIN, "build.sh": "lcc -o a.gb main.c"})
    before = contents(tmp_path)
    status, _, error = attempt(tmp_path, {})
    assert (status, "already there" in error, contents(tmp_path)) == (1, True, before)


@settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=200,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(st.sampled_from([*BATCHES, *SHELL_SCRIPTS]), st.data())
def test_a_damaged_script_gives_a_result_or_a_message(tmp_path, monkeypatch, script, data):
    for module in ("batch", "shell"):
        monkeypatch.setattr(f"cartsmith.importer.scripts.{module}.MAX_STEPS", 500)
    name = "make.bat" if script in BATCHES else "build.sh"
    for _ in range(3):
        at, cut = data.draw(st.integers(0, len(script))), data.draw(st.integers(0, 12))
        script = (
            script[:at]
            + data.draw(st.text("\"'`$%!(){}[]|&<>\\/.*-=: \nx", max_size=3))
            + script[at + cut :]
        )
    write(tmp_path, SOURCES | {name: script})
    try:
        assert "sources" in import_project(tmp_path, tmp_path / name).files["cart.yaml"]
    except CartsmithError as error:
        assert name in str(error)


@pytest.mark.parametrize(
    ("name", "script"),
    [
        ("a.sh", "N=1; for i in {1..3}; do N=$((N * 2 + i)); done; lcc -DV=$N -o a.gb main.c"),
        ("a.sh", "N=17; let N++; ((N += 1)); lcc -DV=$N -o a.gb $(ls *.c | grep -v test_)"),
        ("a.sh", "N=19; if command -v no-such-cache; then N=2; fi; lcc -DV=$N -o a.gb main.c"),
        ("a.sh", "while read N; do lcc -DV=`expr $N + 0` -o a.gb main.c; done < n.txt"),
        ("a.sh", "N=0; while ((N < 19)); do ((N++)); done; lcc -DV=$N -o a.gb main.c"),
        ("a.sh", "N=19; ((D)) && N=1; [[ $N =~ ^(1|2)$ ]] && N=2; lcc -DV=$N -o a.gb main.c"),
        ("a.sh", "lcc -DW -DV=19 -UW -o a.gb main.c"),
        ("a.bat", 'set /a N=(1+2)*6\nset /A "N+=1"\nlcc -DV=%N% -o a.gb main.c'),
        ("a.bat", "set /p N=<n.txt\nlcc -DV=%N% -o a.gb main.c"),
        pytest.param(
            "Makefile", ".ONESHELL:\nall:\n\tN=19\n\tlcc -DV=$$N -o a.gb main.c\n", marks=needs_make
        ),
    ],
)
def test_values_that_a_script_works_out(tmp_path, name, script):
    result = imported(tmp_path, {name: script, "main.c": MAIN, "test_a.c": "", "n.txt": "19\n"})
    assert (result.cart["defines"], result.cart["sources"]) == ({"V": 19}, ["main.c"])
    assert (result.cart.get("flags"), result.warned) == (None, "")


@pytest.mark.parametrize(
    ("script", "words"),
    [
        ("if grep -q debug main.c; then F=-DX; fi", "chose an `if`'s branch"),
        ("lcc -o a.gb main.c; printf x | dd of=a.gb seek=323", "if the game needs dd"),
        ("LEVEL=5 python gen.py -o v.h", "LEVEL: not passed on"),
        ("export LEVEL=5; python gen.py -o v.h", "LEVEL: not passed on"),
        ("cp other.h old.h", "old.h: taken for an old copy"),
        ("lcc -DA -c -o a.o main.c; lcc -o a.gb a.o main.c; exit", "main.c: compiled only once"),
        ("F=-DV=$(git describe)", "git describe: what it prints is not known"),
    ],
)
def test_what_cannot_be_known_or_carried_over_gets_a_warning(tmp_path, script, words):
    files = {"main.c": '#include "v.h"\n#include "old.h"\n', "old.h": "", "other.h": ""}
    files |= {"gen.py": "os.environ['LEVEL']", "build.sh": f"{script}\nlcc $F -o a.gb main.c"}
    assert words in imported(tmp_path, files).warned
