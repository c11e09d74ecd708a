import pytest

from cartsmith.cli import main
from cartsmith.project import build
from tests.cartsmith.project.tiny import (
    add_keys,
    byte_at,
    doit,
    error_of,
    make_tiny,
    roms_in,
    start,
    steps_run,
    value_of,
)
from tests.files import write

VARIANTS = """\
variants:
  german: {defines: {ANSWER: 7}, sources: [de], title: WINZIG, targets: dual}
  lucky:
    include: lucky
    templates: [{template: table.c.j2, data: lucky/numbers.yaml}]
"""


@pytest.fixture
def root(tmp_path):
    files = {
        "de/word.c": "const char word = 3;\n",
        "lucky/numbers.yaml": "numbers: [77]",
        "lucky/factor.h": "#define FACTOR 7\n",
        "src/factor.c": '#include "factor.h"\nconst char factor = FACTOR;\n',
    }
    write(make_tiny(tmp_path), files)
    add_keys(tmp_path, VARIANTS)
    return tmp_path


def test_a_variant_adds_and_replaces(root):
    assert main(["build", str(root), "--variant", "german"]) == 0
    rom = root / "build/tiny-german.gb"
    assert roms_in(root) == [rom.name]
    assert (byte_at(rom, "_answer"), byte_at(rom, "_word"), rom.read_bytes()[0x134:0x13A]) == (
        7,
        3,
        b"WINZIG",
    )
    assert [value_of(root, name, variant="lucky") for name in ("table", "factor", "answer")] == [
        77,
        7,
        42,
    ]
    assert [value_of(root, name) for name in ("table", "factor", "answer")] == [1, 2, 42]


def test_each_has_its_own_objects_and_rom(root):
    build(root)
    doit(root, "variant=german")
    assert roms_in(root) == ["tiny-german.gb", "tiny.gb", "tiny.gbc"]
    assert steps_run(root) == steps_run(root, variant="german") == {"compile_commands"}
    doit(root, "clean")
    assert not (root / "build").exists()


def test_variants_built_at_once_do_not_mix(root):
    processes = [
        start("cartsmith", "build", *words, cwd=root) for words in ([], ["--variant=lucky"])
    ]
    outputs = [process.communicate() for process in processes]
    assert [process.returncode for process in processes] == [0, 0], outputs
    assert [byte_at(root / f"build/{name}.gb", "_table") for name in ("tiny", "tiny-lucky")] == [
        1,
        77,
    ]


def test_a_define_for_one_build(root, capsys):
    for words, answer in ((["-D", "ANSWER=010"], 10), (["-DANSWER"], 1), ([], 42)):
        assert main(["build", str(root), *words]) == 0
        assert byte_at(root / "build/tiny.gb", "_answer") == answer
    with pytest.raises(SystemExit):
        main(["build", str(root), "-D", "A-B=1"])
    assert "not a C name" in capsys.readouterr().err


def test_mistakes(root):
    assert (
        error_of(root, variant="germn")
        == "cart.yaml:10: there is no variant 'germn'\n  hint: did you mean 'german'?"
    )
    write(root, {"cart.yaml": "name: a\nsources: src\nvariants:\n  a/b: {}\n  c: {variants: {}}"})
    error = error_of(root)
    assert "cart.yaml:4: 'a/b' cannot be part of the ROM's name" in error
    assert "cart.yaml:5: unknown key 'variants'" in error
