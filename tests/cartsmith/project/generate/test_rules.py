import cProfile
import os
import re
import sys

import pytest

from cartsmith.engine.running.progress import Progress
from cartsmith.engine.tasks.run import BuildRun
from cartsmith.project import build
from cartsmith.project.request import BuildRequest
from cartsmith.toolchain.programs.process import in_code_page
from tests.cartsmith.project.tiny import (
    add_keys,
    command,
    draw,
    error_of,
    make_tiny,
    replace,
    steps_run,
    value_of,
)
from tests.files import write

CONVERT = """\
import re, sys
from pathlib import Path

source, output = map(Path, sys.argv[1:])
name = re.sub(r"[^a-z]", "", source.stem)
output.write_text(f"const char {name} = {source.read_text()};")
output.with_suffix(".h").write_text(f"#define {name.upper()} {source.read_text()}")
"""
RULE = """\
rules:
  - each: sfx/*.txt
    run: [python, tools/convert.py, "{input}", "{output}"]
    outputs: ["sfx/{stem}.c", "sfx/{stem}.h"]
"""
COPY = "python, -c, 'import shutil, sys; shutil.copy(*sys.argv[1:])'"


@pytest.fixture
def root(tmp_path):
    files = {"tools/convert.py": CONVERT, "sfx/jump.txt": "1", "sfx/fall.txt": "2"}
    write(make_tiny(tmp_path), files)
    add_keys(tmp_path, RULE)
    return tmp_path


def rules_run(root):
    return {step.removeprefix("rule ") for step in steps_run(root) if step.startswith("rule ")}


def add_rule(root, rule):
    """Puts it first, on line 11."""
    replace(root / "cart.yaml", "rules:\n", f"rules:\n  - {rule}\n")


def test_each_file_is_converted_when_it_or_the_script_changes(root):
    write(root, {"src/a.c": '#include "sfx/fall.h"\nconst char twofold = 2 * FALL;'})
    assert rules_run(root) == {"sfx/jump.c", "sfx/fall.c"}
    assert rules_run(root) == set()
    write(root, {"sfx/fall.txt": "7", "sfx/new.txt": "9"})
    assert rules_run(root) == {"sfx/fall.c", "sfx/new.c"}
    assert [value_of(root, name) for name in ("jump", "fall", "twofold", "new")] == [1, 7, 14, 9]
    replace(root / "tools/convert.py", "()};", "()} + 1;")
    assert value_of(root, "jump") == 2
    (root / "sfx/fall.txt").unlink()
    assert re.match(r"src.a\.c:1: .*sfx/fall\.h", error_of(root))


def test_they_run_in_parallel(root):
    """Each waits until the other has started."""
    meet = """
import time
(output.parent / f"{name}.began").touch()
for _ in range(6000):
    if len(list(output.parent.glob("*.began"))) == 2:
        sys.exit()
    time.sleep(0.01)
sys.exit("alone")
"""
    write(root, {"tools/convert.py": CONVERT + meet})
    assert len(steps_run(root, "rule", jobs=2)) == 2


@pytest.mark.parametrize("lead", ["", "build/generated/"])
@pytest.mark.parametrize("build_dir", ["build", "other"])
def test_an_output_is_an_assets_file_or_another_rules_input(root, lead, build_dir):
    draw(root / "raw.png", [(0, 0)], width=24)
    files = {
        "art/assets.yaml": f"dots: {{kind: tiles, file: {lead and '../' + lead}made/dots.png}}",
        "raw.txt": "const char late = 4;",
    }
    write(root, files)
    add_rule(root, f"{{run: [{COPY}, raw.png, '{{output}}'], outputs: made/dots.png}}")
    add_rule(root, f"{{run: [{COPY}, raw.txt, '{{output}}'], outputs: a.one}}")
    add_rule(root, f"{{run: [{COPY}, build/generated/a.one, '{{output}}'], outputs: b/a.two}}")
    add_rule(
        root,
        f"{{each: {lead}b/*.two, run: [{COPY}, '{{input}}', '{{output}}'], outputs: '{{stem}}.c'}}",
    )
    options = {"build_dir": root / build_dir}
    assert [value_of(root, name, **options) for name in ("dot_count", "late")] == [3, 4]
    write(root, {"raw.txt": "const char late = 5;"})
    assert value_of(root, "late", **options) == 5


@pytest.mark.parametrize("listed", ["inputs: build/generated/dots.h, ", ""])
def test_a_rule_can_read_an_assets_output(root, listed):
    header = "build/generated/dots.h"
    add_rule(root, f"{{{listed}run: [{COPY}, {header}, '{{output}}'], outputs: a.h}}")
    build(root)
    assert "dots_TILE_COUNT" in (root / "build/generated/a.h").read_text()
    assert steps_run(root) == set()


@pytest.mark.parametrize(
    "name", ["a b", "-x", "it's (1)", "$HOME;`x`&", "{output}", "[a]", "é=遊", "50%"]
)
def test_file_names_stay_text(root, name):
    if not in_code_page(name):
        pytest.skip("on Windows, the compiler knows only the code page's letters")
    replace(root / "cart.yaml", "each: sfx/*.txt", "each: '*.txt'\n    inputs: '{input}*'")
    write(root, {f"{name}z.txt": "6"})
    assert value_of(root, re.sub(r"[^a-z]", "", name) + "z") == 6
    assert (root / f"build/generated/sfx/{name}z.h").exists()
    write(root, {f"{name}z.txt.meta": ""})
    assert len(rules_run(root)) == 1


def test_several_commands_run_in_order_and_each_is_tracked(root):
    add = "import sys; open(sys.argv[1], 'a').write(open('end.txt').read())"
    write(root, {"start.txt": "const char got = 1", "end.txt": "2;", "tools/add.py": add})
    commands = f"[[{COPY}, start.txt, '{{output}}'], [python, tools/add.py, '{{output}}']]"
    add_rule(root, f"{{run: {commands}, outputs: a.c}}")
    assert value_of(root, "got") == 12
    write(root, {"end.txt": "3;"})
    assert value_of(root, "got") == 13
    write(root, {"start.txt": "const char got = 2"})
    assert value_of(root, "got") == 23
    assert steps_run(root) == set()
    (root / "end.txt").unlink()
    assert "`python tools/add.py build/generated/a.c` failed" in error_of(root)
    assert not (root / "build/generated/a.c").exists()


@pytest.mark.parametrize("folder", [".", "maps/cave", "-x"])
@pytest.mark.parametrize("build_dir", ["build", "other"])
def test_folder_is_that_of_the_input(root, folder, build_dir):
    join = (
        "import sys; *parts, output = (word.split(':')[-1] for word in sys.argv[1:])\n"
        "open(output, 'w').write(''.join(open(part).read() for part in parts))"
    )
    files = {"tools/join.py": join, f"{folder}/a.head": "const char got", f"{folder}/b.tail": "=1;"}
    write(root, files)
    for each, words, output in (
        ("**/*.tail", "'{input}'", "{folder}/tail.part"),
        ("**/*.head", "'{input}', 'raw:build/generated/{folder}/tail.part'", "{folder}/{stem}.all"),
        ("build/generated/**/*.all", "'{input}'", "{folder}/{stem}.c"),
    ):
        run = f"[python, tools/join.py, {words}, '{{output}}']"
        add_rule(root, f"{{each: '{each}', run: {run}, outputs: '{output}'}}")
    replace(root / "cart.yaml", "*.all',", "*.all', inputs: '{folder}/*.note',")
    options = {"build_dir": root / build_dir}
    assert value_of(root, "got", **options) == 1
    assert (root / build_dir / "generated" / folder / "a.c").exists()
    write(root, {f"{folder}/b.tail": "=2;"})
    assert value_of(root, "got", **options) == 2
    build(root)
    write(root, {f"{folder}/new.note": ""})
    assert len(rules_run(root)) == 1


def test_exclude_leaves_files_out_of_each(root):
    write(root, {f"parts/{name}.txt": "" for name in ("a", "b", "old/c")})
    run = f"[{COPY}, '{{input}}', '{{output}}']"
    keys = "each: parts, exclude: [parts/old, '**/b.*'], outputs: 'parts/{stem}.bin'"
    add_rule(root, f"{{{keys}, run: {run}}}")
    build(root)
    assert [file.name for file in (root / "build/generated/parts").iterdir()] == ["a.bin"]


def test_folder_cannot_lead_an_output_out_of_the_build(root, tmp_path_factory):
    outside = tmp_path_factory.mktemp("outside")
    write(outside, {"a.txt": ""})
    add_rule(root, f"{{each: ../{outside.name}/a.txt, run: [python], outputs: '{{folder}}/a'}}")
    assert "a.txt is outside the project, so it has no {folder}" in error_of(root)


@pytest.mark.skipif(os.name == "nt", reason="it needs sh")
def test_a_program_may_be_a_rules_output_or_lie_in_the_folder_of_rgbds(root, monkeypatch):
    write(root, {"kit/rgbgfx": '#!/bin/sh\ncp "$1" "$2"; chmod +x "$2"'})
    (root / "kit/rgbgfx").chmod(0o755)
    monkeypatch.setenv("RGBDS", str(root / "kit"))
    add_rule(root, "{run: [rgbgfx, tool.sh, '{output}'], outputs: tools/tool}")
    add_rule(root, "{run: [build/generated/tools/tool, '{output}'], inputs: [], outputs: a.c}")
    for number in (1, 2):
        write(root, {"tool.sh": f'#!/bin/sh\necho "const char got = {number};" > "$1"'})
        assert value_of(root, "got") == number
    assert steps_run(root) == set()


def test_listed_inputs_may_be_folders_patterns_or_optional(root):
    write(root, {"data/a.bin": "", "more/a.x": ""})
    replace(
        root / "cart.yaml", "    run:", "    inputs: [data, more/*.x, '{input}.meta']\n    run:"
    )
    build(root)
    for name, count in (
        ("data/deep/b", 2),
        ("more/b.x", 2),
        ("more/b.y", 0),
        ("sfx/jump.txt.meta", 1),
    ):
        write(root, {name: "new"})
        assert len(rules_run(root)) == count


def test_what_a_python_script_reads_is_tracked_unasked(root):
    script = """
import os, sys, glob, helper
total = helper.BASE + sum(int(open(name).read()) for name in glob.glob("parts/*.n"))
open(sys.argv[1], "w").write(f"const char total = {total + 100 * os.path.exists('flag')};")
"""
    write(root, {"tools/sum.py": script, "tools/helper.py": "BASE = 1", "parts/a.n": "2"})
    add_rule(root, "{run: [python, tools/sum.py, '{output}'], outputs: total.c}")
    assert value_of(root, "total") == 3
    for name, text, total in [
        ("tools/helper.py", "BASE = 2", 4),
        ("parts/a.n", "3", 5),
        ("parts/b.n", "4", 9),
        ("flag", "", 109),
    ]:
        write(root, {name: text})
        assert value_of(root, "total") == total
    write(root, {"tools/other.py": "", "notes.txt": ""})
    assert steps_run(root) == set()


def test_python_is_cartsmiths_own_and_its_output_is_shown(root):
    write(root, {"tools/convert.py": CONVERT + "print(sys.prefix, Path.cwd())"})
    result = command("cartsmith", "build", root, cwd=root / "src")
    assert f"{sys.prefix} {root}\n" in result.stdout


@pytest.mark.skipif(not os.environ.get("GBDK_HOME"), reason="GBDK_HOME is not set")
def test_gbdks_tools_are_found_by_name(root):
    add_rule(root, "{run: [gbcompress, numbers.yaml, '{output}'], outputs: numbers.gbz}")
    build(root)
    assert (root / "build/generated/numbers.gbz").stat().st_size


@pytest.mark.skipif(not os.environ.get("GBDK_HOME"), reason="GBDK_HOME is not set")
def test_a_gbcompress_that_would_pass_over_zx0_is_refused(root, monkeypatch):
    monkeypatch.setattr("cartsmith.toolchain.programs.installation.Toolchain.version", "4.4.0")
    add_rule(root, "{run: [gbcompress, --alg=zx0, numbers.yaml, '{output}'], outputs: a.zx0}")
    assert "GBDK 4.4.0 has no ZX0" in error_of(root)


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        (
            "{run: [python, -c, 'exit(\"no good\")'], outputs: a.c}",
            "failed with status 1\n  no good",
        ),
        ("{run: [python, -c, ''], outputs: [a.c]}", "did not write build/generated/a.c"),
        ("{run: [no-such-tool], outputs: a.c}", "there is no program 'no-such-tool'"),
        ("{run: [./numbers.yaml], outputs: a.c}", "cannot run './numbers.yaml'"),
        ("{run: python a.py, outputs: a.c}", "must be a list of words"),
        ("{run: [python, {input}], outputs: a.c}", "must be text, not a mapping"),
        ("{run: [python, '{input}'], outputs: a.c}", "{input} needs 'each'"),
        ("{run: [], outputs: a.c}", "'run' is empty"),
        ("{run: [[python], []], outputs: a.c}", "an item of 'run' is empty"),
        ("{run: [[python], python a.py], outputs: a.c}", "must be a list of words"),
        ("{run: [python, [a.py]], outputs: a.c}", "must be text, not a list"),
        ("{run: [[python, -c, exit(3)], [no-such-tool]], outputs: a.c}", "with status 3"),
        ("{run: [python], outputs: '{folder}/a'}", "{folder} needs 'each'"),
        ("{run: [python]}", "'outputs' is missing"),
        ("{run: [python], outputs: ../a.c}", "does not name a file inside"),
        ("{run: [python], outputs: /a.c}", "does not name a file inside"),
        ("{run: [python], outputs: '*.c'}", "cannot name a file"),
        ("{run: [python], outputs: '{name}.c'}", "{name} means nothing here"),
        ("{run: [python], outputs: a.c, inputs: gone.txt}", "'gone.txt' does not exist"),
        ("{run: [python], outputs: a.c, inputs: build/generated/b}", "nothing makes it"),
        ("{run: [python], outputs: a.c, each: sfz/*.txt}", "did you mean 'sfx'"),
        ("{run: [python], outputs: a.c, each: sfx/*.txt}", "would both make a.c"),
        ("{run: [python], outputs: a.c, inputs: a.c}", "circle: rule:a.c -> rule:a.c"),
        ("{run: [python], outputs: sfx/jump.h/a.c}", "where this needs a folder"),
    ],
    ids=lambda value: value[-30:],
)
def test_a_mistake_gets_its_line(root, rule, message):
    build(root)
    add_rule(root, rule)
    error = error_of(root)
    assert error.startswith("cart.yaml:11: ")
    assert message in error


def test_circles(root):
    add_rule(root, "{run: [python], inputs: b, outputs: a}")
    add_rule(root, "{run: [python], inputs: a, outputs: b}")
    assert re.match(r"cart\.yaml:1[12]: .* circle: rule:(.) -> rule:. -> rule:\1", error_of(root))
    replace(
        root / "cart.yaml", "inputs: a, outputs: b", "each: build/generated/a*, outputs: 'b{stem}'"
    )
    replace(
        root / "cart.yaml",
        "inputs: b, outputs: a",
        "each: [numbers.yaml, build/generated/b*], outputs: 'a{stem}'",
    )
    assert re.match(r"cart\.yaml:1[12]: .* circle", error_of(root))


def test_a_rule_cannot_read_the_rom(root):
    build(root)
    add_rule(root, "{run: [python], inputs: build/tiny.gb, outputs: a}")
    assert re.match(r"cart\.yaml:11: .* circle: rule:a -> link", error_of(root))


def test_neither_a_half_written_nor_an_old_output_is_taken(root):
    build(root)
    write(root, {"tools/convert.py": "import sys; open(sys.argv[2], 'w').write('half')"})
    assert "did not write" in error_of(root)
    assert not any(file.read_text() == "half" for file in root.glob("build/generated/sfx/*"))


def test_a_script_with_everyday_habits_settles(root):
    habits = """
import os, shutil, tempfile
os.makedirs(output.parent, exist_ok=True)
assert Path(__file__).resolve().parent.is_dir() and output.exists() and os.stat(".")
with tempfile.TemporaryDirectory() as scratch:
    shutil.copytree("tools", Path(scratch, "copy"), symlinks=True)
    Path(scratch, "copy/convert.py").read_text()
"""
    write(root, {"tools/convert.py": CONVERT + habits})
    result = command("cartsmith", "build", cwd=root)
    assert (result.stderr, "built with" in result.stdout) == ("", True)
    assert steps_run(root) == set()


@pytest.mark.skipif(os.name == "nt", reason="it needs sh")
@pytest.mark.parametrize(
    "run",
    [
        """[sh, -c, 'cat "parts/a.txt" >{output}']""",
        "[sh, -c, 'cat parts/*.txt > {output}']",
        "[sh, -c, 'cat $0/a.txt > $1', parts, '{output}']",
        "[sh, -c, 'cat ${0#-f} > $1', -fparts/a.txt, '{output}']",
    ],
)
def test_what_another_programs_words_name_is_tracked(root, run):
    add_rule(root, f"{{run: {run}, outputs: a.c}}")
    for number in (1, 2):
        write(root, {"parts/a.txt": f"const char got = {number};"})
        assert value_of(root, "got") == number
    assert steps_run(root) == {"rule a.c"}
    replace(root / "cart.yaml", "outputs: a.c", "outputs: a.c, inputs: []")
    for number in (3, 4):
        write(root, {"parts/a.txt": f"const char got = {number};"})
        assert value_of(root, "got") == number
    assert steps_run(root) == set()


def test_an_output_that_is_not_listed_gets_a_warning_and_does_not_outlive_its_rule(root):
    replace(root / "cart.yaml", ', "sfx/{stem}.h"]', "]")
    write(root, {"src/a.c": '#include "sfx/fall.h"\n#include "sfx/jump.h"\nchar a;'})
    warning = "cart.yaml:11: warning: the rule also wrote build/generated/sfx/fall.h"
    assert warning in command("cartsmith", "build", cwd=root).stderr
    write(root, {"sfx/new.txt": "3"})
    build(root)
    (root / "sfx/fall.txt").unlink()
    assert "sfx/fall.h" in error_of(root)
    command("cartsmith", "clean", cwd=root)
    assert not (root / "build").exists()


def test_planning_grows_in_step_with_the_files(root):
    """Counts function calls, which no other load on the machine can change."""
    add_rule(
        root,
        "{each: build/generated/sfx/*.h, run: [cp, '{input}', '{output}'], outputs: '{stem}.x'}",
    )

    def calls(count):
        write(root, {f"sfx/{number}.txt": "" for number in range(count)})
        with cProfile.Profile() as profile:
            BuildRun(BuildRequest(root), [], Progress()).tasks(running=True)
        return sum(entry.callcount for entry in profile.getstats())

    calls(0)
    assert calls(30) * 11 > calls(300)
