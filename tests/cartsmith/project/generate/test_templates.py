import ctypes
import json
from pathlib import Path

import pytest

from cartsmith.errors import CartsmithError
from cartsmith.project import build
from cartsmith.rom import read_symbols
from tests.cartsmith.project.tiny import add_keys, steps_run
from tests.files import write

AWKWARD = ['a"b', "a\\", "%s%n", "*/ x /*", "??/", "{{ 7*7 }}", "<b>", "é1", "\n7", "a;b", "'", ""]
LOADER = """\
import helper

def load(path):
    extra = (path.parent / "extra.txt").read_text()
    return {"value": path.read_text() + extra + helper.MARK}
"""
RAN = {"template out.h"}


def project(root, template, data="value: 1", entry=""):
    cart = f"name: a\nsources: src\ntemplates: [{{template: t/out.h.j2, data: d.yaml{entry}}}]"
    write(root, {"cart.yaml": cart, "src/main.c": "", "t/out.h.j2": template, "d.yaml": data})
    return root


def rendered(root):
    steps_run(root, "template")
    return (root / "build/generated/out.h").read_text(encoding="utf-8")


def failure(root):
    with pytest.raises(CartsmithError) as caught:
        rendered(root)
    [problem] = caught.value.problems
    return f"{Path(problem.file).name}:{problem.line}: {problem.cause}"


def test_any_yaml_file_feeds_a_template(tmp_path):
    assert rendered(project(tmp_path, "{{ a }} {{ b }} {{ c }}\n", "{a: 010, b: No, c: 1.10}")) == (
        "10 No 1.10\n"
    )
    assert rendered(project(tmp_path, "{{ a }}{{ b }}{{ true }}", "{a: true, b: False}")) == "101"
    assert rendered(project(tmp_path, "{{ data | sum }}", "[1, 2]")) == "3"
    assert rendered(project(tmp_path, "{{ data }}", "data: mine")) == "mine"


def test_a_key_named_like_a_method_is_the_key(tmp_path):
    template = "{{ hero.items | join }} {% for k, v in other.items() %}{{ k }}{% endfor %}"
    assert rendered(project(tmp_path, template, "{hero: {items: [1, 2]}, other: {a: 1}}")) == "12 a"


def test_text_stays_text_in_c_and_assembly(tmp_path):
    loop = "{% for text in data %}LINE\n{% endfor %}"
    in_c = "/* {{ text | c_string }} */ const char c{{ loop.index0 }}[] = {{ text | c_string }};"
    in_assembly = "_s{{ loop.index0 }}:: .db {{ text | asm_string }}"
    files = {
        "cart.yaml": "name: a\nsources: [main.c]\nhost: {sources: [none.c], flags: -trigraphs}\n"
        "templates: [{template: c.c.j2, data: d.yaml}, {template: s.s.j2, data: d.yaml}]",
        "main.c": "void main(void) {}\n",
        "none.c": "int unused;\n",
        "d.yaml": json.dumps(AWKWARD),
        "c.c.j2": loop.replace("LINE", in_c),
        "s.s.j2": ".area _CODE\n" + loop.replace("LINE", in_assembly),
    }
    write(tmp_path, files)
    built = build(tmp_path, host=True)
    rom, library = built.roms["dual"].read_bytes(), ctypes.CDLL(str(built.library))
    symbols = read_symbols(tmp_path / "build/a.sym")
    for index, text in enumerate(AWKWARD):
        wanted = text.encode() + b"\0"
        assert rom[symbols[f"_c{index}"].address :].startswith(wanted)
        assert rom[symbols[f"_s{index}"].address :].startswith(wanted)
        assert bytes((ctypes.c_char * len(wanted)).in_dll(library, f"c{index}")) == wanted


@pytest.mark.parametrize(
    ("template", "message"),
    [
        ("\n{{ valeu }}", "out.h.j2:2: 'valeu' is undefined"),
        ("\n\n{{ valeu | c_string }}", "out.h.j2:3: 'valeu' is undefined"),
        ("{{ none | asm_string }}", "out.h.j2:1: text is needed here, not an empty value"),
        ("\n{% for %}", "out.h.j2:2: Expected an expression"),
        ("\n{{ 1 // 0 }}", "out.h.j2:2: integer division"),
        ("\n{{ value | nope }}", "out.h.j2:2: No filter named 'nope'"),
        ("\n{% include 'gone' %}", "out.h.j2:2: there is no template 'gone'"),
    ],
)
def test_a_bad_template_gets_its_line(tmp_path, template, message):
    assert failure(project(tmp_path, template)).startswith(message)


def test_a_template_saved_by_notepad(tmp_path):
    (project(tmp_path, "") / "t/out.h.j2").write_text("é{{ value }}\r\n", "utf-16", newline="")
    assert rendered(tmp_path) == "é1\n"


def test_included_templates_are_inputs(tmp_path):
    write(project(tmp_path, "{% include 'part' %}"), {"part": "far"})
    assert rendered(tmp_path) == "far"
    write(tmp_path, {"part": "new"})
    assert rendered(tmp_path) == "new"
    write(tmp_path, {"t/part": "near"})
    assert rendered(tmp_path) == "near"


def test_a_loader_depends_on_its_code_and_on_what_it_reads(tmp_path):
    project(tmp_path, "{{ value }}", "d", ", loader: 'mine:load', depends: [hidden.txt]")
    files = {"mine.py": LOADER, "helper.py": "MARK = '!'", "extra.txt": "e", "hidden.txt": ""}
    write(tmp_path, files)
    assert rendered(tmp_path) == "de!"
    for name, text, wanted in [
        ("extra.txt", "E", "dE!"),
        ("helper.py", "MARK = '?'", "dE?"),
        ("mine.py", LOADER.replace("+ extra", "+ 'xyz'"), "dxyz?"),
        ("hidden.txt", "changed", "dxyz?"),
    ]:
        assert steps_run(tmp_path, "template") == set()
        write(tmp_path, {name: text})
        assert steps_run(tmp_path, "template") == RAN
        assert rendered(tmp_path) == wanted


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("def load(path):\n    return 1 / 0", "mine.py:2: the loader mine:load failed: ZeroDiv"),
        ("\ndef load(:", "mine.py:2: invalid syntax"),
        ("def load(path): return []", "cart.yaml:3: the loader mine:load returned list"),
        ("", "cart.yaml:3: the loader mine:load failed: AttributeError"),
    ],
)
def test_a_bad_loader_gets_its_line(tmp_path, code, message):
    write(project(tmp_path, "", entry=", loader: 'mine:load'"), {"mine.py": code})
    assert failure(tmp_path).startswith(message)


def test_one_template_serves_many_data_files(tmp_path):
    entries = """templates:
  - {template: t.j2, data: levels/*.yaml, output: "levels/{stem}.h"}
  - {template: t.j2, data: d.yaml, output: other.h}"""
    files = {
        "levels/a.yaml": "value: 2",
        "levels/b.yaml": "value: 3",
        "t.j2": "{{ output }} {{ value }}",
    }
    write(project(tmp_path, ""), files)
    add_keys(tmp_path, entries)
    steps_run(tmp_path, "template")
    texts = sorted(path.read_text() for path in tmp_path.glob("build/generated/**/*.h"))
    assert texts == ["levels/a.h 2", "levels/b.h 3", "other.h 1"]
    write(tmp_path, {"levels/b.yaml": "value: 4"})
    assert steps_run(tmp_path, "template") == {"template levels/b.h"}
