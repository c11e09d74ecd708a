"""However a tool comes to read a file, a change to it reaches the ROM."""

import ctypes
import json
import random
import shutil

import pytest

from cartsmith.errors import CartsmithError
from cartsmith.project import build
from tests.cartsmith.project.reads import WAYS, edit_of, files_of, keys_of
from tests.cartsmith.project.tiny import (
    add_keys,
    command,
    draw,
    make_tiny,
    replace,
    steps_run,
    value_of,
)
from tests.files import write

RULE = """import sys
open(sys.argv[2], 'w').write('static const char x = %d;' % len(open(sys.argv[1]).read()))"""


def project(root, names):
    write(make_tiny(root), {"far/deep/empty": "", "sounds/a.txt": ""})
    for name in names:
        write(root, files_of(name) | edit_of(name, 0, 1))
    flags, sources, templates = keys_of(names)
    lines = "".join(f"  - {json.dumps(template)}\n" for template in templates)
    replace(root / "cart.yaml", "templates:\n", f"templates:\n{lines}")
    add_keys(root, f"flags: {json.dumps(flags)}\nsources: {json.dumps(sources)}")
    return root


@pytest.mark.parametrize("name", WAYS)
def test_an_edit_or_a_file_that_hides_another(tmp_path, name):
    root = project(tmp_path / "game", [name])
    assert value_of(root, name) == 1
    assert steps_run(root) == set()
    for position in range(len(WAYS[name].edits)):
        write(root, edit_of(name, position, 10 + position))
        assert value_of(root, name) == 10 + position
    for position in range(len(WAYS[name].edits) - 1, 0, -1):
        (root / next(iter(edit_of(name, position, 0)))).unlink()
        assert value_of(root, name) == 10 + position - 1


def test_the_host_library_too(tmp_path):
    code = (
        '#include "n.h"\n#if __has_include("more.h")\n#include "more.h"\n#endif\nint n = N + M;\n'
    )
    files = {"src/twice.c": code, "far/n.h": "#define N 1\n", "args": "-DM=0"}
    write(make_tiny(tmp_path), files)
    add_keys(tmp_path, "host: {sources: [src/twice.c], flags: [-isystem, far, '@args']}")
    edits = [{}, {"far/n.h": "#define N 2\n"}, {"include/n.h": "#define N 3\n"}, {"args": "-DM=1"}]
    for number, edit in enumerate([*edits, {"src/more.h": "#undef N\n#define N 4\n"}], 1):
        write(tmp_path, edit)
        library = shutil.copy(
            build(tmp_path, rom=False, host=True).library, tmp_path / f"{number}.so"
        )
        assert ctypes.c_int.in_dll(ctypes.CDLL(str(library)), "n").value == number


def test_an_archive_that_the_host_library_links(tmp_path):
    write(make_tiny(tmp_path), {"vendor/libmine.a": "!<arch>\n"})
    add_keys(tmp_path, "host: {sources: [src/twice.c], flags: [-Lvendor, -lmine]}")
    build(tmp_path, rom=False, host=True)
    write(tmp_path, {"vendor/libmine.a": "no archive"})
    with pytest.raises(CartsmithError, match="libmine"):
        build(tmp_path, rom=False, host=True)


def test_the_records_grow_with_the_headers_and_not_with_the_folders(tmp_path):
    def bytes_a_source(folders):
        root = make_tiny(tmp_path / str(folders))
        headers = [f"d{n % folders}/h{n}.h" for n in range(40)]
        write(root / "include", dict.fromkeys(headers, ""))
        write(root, {"src/a.c": "".join(f'#include "{name}"\n' for name in headers) + "char a;\n"})
        build(root)
        return max(file.stat().st_size for file in root.glob("build/.steps/*.record"))

    assert bytes_a_source(40) < 1.1 * bytes_a_source(1) < 40 * 120


def random_edit(root, rng, ways):
    """One edit, which may well break the build."""
    number, tag = rng.randrange(1, 120), rng.choice("abc")
    folder = rng.choice(["src", "src/deep"])

    def any_extra():
        return rng.choice([*sorted(root.glob("src/**/extra*")), root / "src/factor.h"])

    def move():
        path, target = any_extra(), root / folder / f"extra_{tag}{number}.c"
        if path.suffix == ".c":
            target.parent.mkdir(exist_ok=True)
            path.replace(target)

    def pictures():
        draw(root / f"art/{tag}.png", [(number % 8, 3)])
        write(root, {"art/assets.yaml": f"dots: {{kind: tiles}}\n{tag}: {{kind: tiles}}\n"})

    def read_in_some_way():
        name = rng.choice(ways)
        position = rng.randrange(len(WAYS[name].edits))
        edit = edit_of(name, position, number)
        if position and (path := root / next(iter(edit))).exists():
            path.unlink()
        else:
            write(root, edit)

    extra = f'#include "factor.h"\nstatic const char x[] = {{FACTOR, {number}}};\n'
    flags = keys_of(ways)[0] + rng.choice([[], ["--opt-code-size"], ["--no-peep"]])
    edits = [
        lambda: write(root, {f"{folder}/extra_{tag}.c": extra}),
        lambda: write(root, {f"src/extra_{tag}.c": f'#include "{tag}.h"\n{extra}'}),
        lambda: write(root, {f"{folder}/factor.h": f"#define FACTOR {number}\n"}),
        lambda: write(root, {"src/factor.h": f"#define FACTOR {number}\n"}),
        lambda: write(root, {"include/factor.h": f"#define FACTOR {number}\n"}),
        lambda: write(root, {"include/filler.inc": f"FILLER = {number}\n"}),
        lambda: write(root, {"numbers.yaml": f"numbers: {[number] * rng.randint(1, 3)}"}),
        lambda: draw(root / "art/dots.png", [(number % 8, 1)], rng.choice([8, 16])),
        lambda: any_extra().unlink(missing_ok=True),
        lambda: [path.unlink() for path in root.glob("src/extra_?.c")],
        lambda: write(root, {f"sounds/{tag}.txt": "x" * number}),
        lambda: (root / f"sounds/{tag}.txt").unlink(missing_ok=True),
        lambda: add_keys(root, f"defines: {{ANSWER: {number}}}"),
        lambda: add_keys(root, f"flags: {json.dumps(flags)}"),
        lambda: add_keys(root, f"exclude: ['**/extra_{tag}*']"),
        lambda: add_keys(root, f"targets: {rng.choice(['dmg', 'cgb', '[dual, cgb]'])}"),
        lambda: add_keys(root, f"mapper: {rng.choice(['none', 'MBC1', 'MBC5'])}"),
        move,
        pictures,
    ]
    rng.choice([rng.choice(edits), read_in_some_way])()


def outcome(build_dir, make, /, *arguments, **options):
    """Whether it built, and the files that a player or a debugger would get."""
    try:
        make(*arguments, **options)
    except CartsmithError:
        return False, sorted(build_dir.glob("*.gb*"))
    return True, {path.name: path.read_bytes() for path in build_dir.glob("tiny.*")}


def build_with_doit(root):
    if (result := command("doit", cwd=root)).returncode:
        raise CartsmithError(result.stderr)


@pytest.mark.parametrize("seed", range(4))
def test_after_random_edits_an_incremental_build_equals_a_clean_one(tmp_path, seed):
    """Between them, the seeds cover every way of reading a file."""
    rng, successes, ways = random.Random(seed), 0, list(WAYS)[seed::4]
    root = project(tmp_path / "game", ways)
    rule = {
        "each": "sounds/*.txt",
        "run": ["python", "-c", RULE, "{input}", "{output}"],
        "outputs": "s/{stem}.c",
    }
    add_keys(root, f"rules: [{json.dumps(rule)}]")
    for round_number in range(16):
        for _ in range(rng.randint(1, 3)):
            random_edit(root, rng, ways)
        incremental = outcome(root / "build", build_with_doit if seed % 2 else build, root)
        fresh = tmp_path / f"clean{round_number}"
        assert incremental == outcome(fresh, build, root, build_dir=fresh), round_number
        successes += incremental[0]
        if not incremental[0]:
            for path in root.glob("src/**/extra*"):
                path.unlink()
    assert successes >= 8
