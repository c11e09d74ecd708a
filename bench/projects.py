"""The projects that the build benchmark measures, and a good Makefile for each."""

import os
import random
import re
import shutil
import sys
from pathlib import Path

from PIL import Image

from cartsmith.project.files.future import ProjectFiles
from cartsmith.project.plan import Plan
from cartsmith.toolchain.programs.installation import KIT

REPOSITORY = Path(__file__).parent.parent
GAME_FILES = ("assets", "gb", "levels.yaml", "dodo.py")
# Outside the project, where `watch` does not look.
MADE = "../made"
DODO = "from cartsmith.tasks import DOIT_CONFIG, task_cartsmith\n"
FUNCTION = """
uint8_t NAME(uint8_t *cells, uint8_t count) BANKED
{
    uint8_t total = 0;

    for (uint8_t i = 0; i < count; i++) {
        if (cells[i] & NUMBER)
            total += cells[i] >> 1;
        else
            cells[i] = total ^ NUMBER;
    }
    return total;
}
"""
SLOW_FUNCTION = """
uint8_t slow_NUMBER(uint8_t *from, uint8_t *to, uint8_t count) BANKED
{
    uint8_t a = 1, b = NUMBER, c = 3, d = 4;

    while (count--) {
        if (a > b)
            c += *from++;
        else
            d ^= a;
        if (c < d)
            *to++ = a++;
        else
            b -= c & d;
    }
    return a + b + c + d;
}
"""
MAKEFILE = """
LCC = {lcc}
OBJECTS = {objects}
CONVERTED = {made}/asset.done {made}/template.done

{made}/game.gb: $(OBJECTS)
\t$(LCC) -Wl-j -Wl-m -Wm-yS -Wm-yc -Wm-yt0x1B -Wm-ya1 {banking} -o $@ $^

{made}/%.done:
\t{python} -P {converter} $* {made}
\t@mkdir -p $(@D)
\ttouch $@

{generated}: $(CONVERTED) ;
$(OBJECTS): | $(CONVERTED)

{made}/objects/%.c.o: %.c
\t@mkdir -p $(@D)
\t$(LCC) {flags} -Wf-MMD -Wf-Wp-MP -c -o $@ $<

{made}/objects/%.s.o: %.s
\t@mkdir -p $(@D)
\t$(LCC) {assembler_flags} -c -o $@ $<

vpath %.c {made}
vpath %.s {made}
-include $(OBJECTS:.o=.d)
"""


def copy_game(root: Path) -> None:
    root.mkdir()
    for name in GAME_FILES:
        copy = shutil.copytree if (REPOSITORY / name).is_dir() else shutil.copy
        copy(REPOSITORY / name, root / name)


def many_sources(root: Path, count: int) -> None:
    """A small function in each source, in folders of 20, with a header each and one for all."""
    files = {
        "dodo.py": DODO,
        "cart.yaml": "name: many\nmapper: MBC5\nsources: src\ninclude: src\n",
        "src/main.c": "void main(void) {}\n",
        "src/shared.h": "#include <gb/gb.h>\n",
    }
    for number in range(count - 1):
        name = f"part{number}"
        stem = f"src/group{number // 20}/{name}"
        files[f"{stem}.h"] = f"uint8_t {name}(uint8_t *cells, uint8_t count) BANKED;\n"
        head = f'#pragma bank 255\n#include "shared.h"\n#include "{name}.h"\n'
        files[f"{stem}.c"] = head + FUNCTION.replace("NAME", name).replace("NUMBER", "1")
    write_files(root, files)


def write_files(root: Path, files: dict[str, str]) -> None:
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)


def slow_source(functions: int) -> str:
    bodies = (SLOW_FUNCTION.replace("NUMBER", str(number)) for number in range(functions))
    return "#pragma bank 255\n#include <gb/gb.h>\n" + "".join(bodies)


def write_makefile(root: Path) -> None:
    plan = Plan(ProjectFiles(root, (root / MADE).resolve()))

    def name(path: Path) -> str:
        return os.path.relpath(path, root)

    folders = list(map(name, [*plan.code.include, KIT / "include"]))
    flags = [
        *(f"-I{each}" for each in folders),
        *(f"-D{n}={value}" for n, value in plan.code.defines),
    ]
    sources = [name(source.path) for source in plan.sources]
    code = "".join(source.path.read_text() for source in plan.cart.sources)
    for module in sorted(set(re.findall(r"\bcs_([a-z]+)_", code))):  # The kit's, as copies.
        sources.append(name(Path(shutil.copy(KIT / "src" / f"{module}.s", root))))
    (root / "Makefile").write_text(
        MAKEFILE.format(
            made=MADE,
            lcc=plan.code.compiler.lcc,
            python=sys.executable,
            converter=Path(__file__).with_name("convert.py"),
            generated=" ".join(each for each in sources if each.startswith(MADE)),
            objects=" ".join(
                f"{MADE}/objects/{each.removeprefix(MADE + '/')}.o" for each in sources
            ),
            banking="-autobank -Wb-ext=.rel" if "#pragma bank" in code else "",
            flags=" ".join(flags),
            assembler_flags=" ".join(f"-Wa-I{each}" for each in [*folders, "gb/asm"]),
        )
    )


def picture_count(plan: Plan) -> int:
    return sum(len(job.inputs) for job in plan.jobs)


def generate(root: Path, game: Plan, scale: int) -> None:
    """`scale` times the game's source files, lines of C and pictures, in banks."""
    written = [source.path for source in game.cart.sources]
    lines = sum(path.read_text().count("\n") for path in written if path.suffix == ".c")
    functions = max(1, round(lines / len(written) / FUNCTION.count("\n")))
    pictures = [f"screen{number}" for number in range(scale * picture_count(game))]
    files = {
        "dodo.py": DODO,
        "cart.yaml": "name: large\nmapper: MBC5\nsources: src\nassets: assets/assets.yaml\n"
        "templates: [{template: levels.c.j2, data: levels.yaml}]\n",
        "levels.yaml": "mines: 40\n",
        "levels.c.j2": "const unsigned char mines = {{ mines }};\n",
        "assets/assets.yaml": "".join(f"{name}: {{kind: map, bank: auto}}\n" for name in pictures),
        "src/main.c": "void main(void) {}\n",
        "src/shared.h": "#include <gb/gb.h>\n",
    }
    for number in range(scale * len(written)):
        header = f"{pictures[number % len(pictures)]}.h"
        text = f'#pragma bank 255\n#include "shared.h"\n#include "{header}"\n'
        for index in range(functions):
            text += FUNCTION.replace("NAME", f"f{number}_{index}").replace("NUMBER", str(index + 1))
        files[f"src/module{number}.c"] = text
    write_files(root, files)
    rng = random.Random(0)
    for name in pictures:
        greys = bytes(rng.choices((0, 85, 170, 255), k=128 * 96))
        Image.frombytes("L", (128, 96), greys).save(root / "assets" / f"{name}.png")
