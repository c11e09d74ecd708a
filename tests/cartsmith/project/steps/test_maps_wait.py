"""A Tiled map waits for whatever makes its tile set, its image or its template."""

import shutil

import pytest

from cartsmith.engine.running.progress import Progress
from cartsmith.engine.tasks.schedule import run_tasks
from cartsmith.project.request import BuildRequest
from tests.cartsmith.gfx.read.tiled.tiled_maps import layer, noise, tile_set, tmx
from tests.files import write

MADE = "build/generated"
COPY = "import shutil, sys; shutil.copy(*sys.argv[1:])"
TASK = """\
import pathlib, shutil
from cartsmith.tasks import DOIT_CONFIG, task_cartsmith

def copy():
    pathlib.Path("made").mkdir(exist_ok=True)
    shutil.copy("drawn.png", "made/art.png")

def task_art():
    return dict(actions=[copy], targets=["TARGET"], file_dep=["drawn.png"])

def task_unused():
    return dict(actions=["exit 1"], targets=["poster.png"])
"""


def copying(source, output, after=None):
    run = f'[python, -c, "{COPY}", {source}, "{{output}}"]'
    return f"  - {{run: {run}, inputs: {after or source}, outputs: {output}}}\n"


def level(tiles, *more):
    return tmx((2, 1), tiles, layer([[1, 2]]), *more)


def outside(name):
    return f'<tileset firstgid="1" source="{name}"/>'


ART = copying("drawn.png", "art.png")
JSON_MAP = (
    '{"orientation": "orthogonal", "width": 2, "height": 1, "tilewidth": 8, "tileheight": 8, '
    '"tilesets": [{"firstgid": 1, "source": "sets\\/a.tsx"}], '
    '"layers": [{"type": "tilelayer", "width": 2, "height": 1, "data": [1, 2]}]}'
)
PROJECTS = {
    "an image, through a tile set": (
        f"rules:\n{ART}",
        {"m.tmj": JSON_MAP, "sets/a.tsx": tile_set(image=f"../{MADE}/art.png")},
    ),
    "a tile set, and the image that it names": (
        f"templates: [{{template: a.tsx.j2}}]\nrules:\n{ART}",
        {"m.tmx": level(outside(f"{MADE}/a.tsx")), "a.tsx.j2": tile_set()},
    ),
    "an object's template": (
        "templates: [{template: bat&co.tx.j2}]",
        {
            "m.tmx": level(
                tile_set(image="drawn.png"),
                f'<objectgroup><object template="{MADE}/bat&amp;co.tx"/></objectgroup>',
            ),
            "bat&co.tx.j2": '<template><object type="bat"/></template>',
        },
    ),
    "the map itself, while a rule reads the map's header": (
        f"rules:\n{copying('draft', 'm.tmx')}{copying(f'{MADE}/m.h', 'after.png')}{ART}",
        {"draft": level(tile_set(), tile_set(image="../../drawn.png", more='firstgid="2"'))},
    ),
    "an image that is made from another map": (
        f"rules:\n{copying(f'{MADE}/first.h', 'poster.png')}"
        + copying("drawn.png", "art.png", after=f"{MADE}/second.h"),
        {
            "assets.yaml": "second: {kind: map}\nm: {kind: map}\nfirst: {kind: map, file: m.tmx}",
            "second.tmx": level(tile_set(image="drawn.png")),
            "m.tmx": level(tile_set(image=f"{MADE}/art.png")),
        },
    ),
    **{
        f"the task that makes {target}": (
            "",
            {
                "m.tmx": level(tile_set(image="made/art.png")),
                "dodo.py": TASK.replace("TARGET", target),
            },
        )
        for target in ("made/art.png", "made")
    },
}


def converted(root, jobs, folder="build"):
    request = BuildRequest(root, build_dir=root / folder)
    run_tasks(request, ["asset:m"], Progress(quiet=True), jobs=jobs)
    return (root / folder / "generated/m.s").read_text()


@pytest.mark.parametrize(("jobs", "folder"), [(1, "build"), (4, "other/out")])
@pytest.mark.parametrize("name", PROJECTS)
def test_the_first_build_succeeds_and_the_next_is_not_stale(tmp_path, name, jobs, folder):
    keys, files = PROJECTS[name]
    cart = f"name: a\nsources: main.c\nassets: assets.yaml\n{keys}"
    write(tmp_path, {"cart.yaml": cart, "main.c": "", "assets.yaml": "m: {kind: map}"} | files)
    noise((16, 8)).save(tmp_path / "drawn.png")
    first = converted(tmp_path, jobs, folder)
    noise((16, 8), 1).save(tmp_path / "drawn.png")
    second = converted(tmp_path, jobs, folder)
    shutil.rmtree(tmp_path / folder)
    assert first != second == converted(tmp_path, jobs, folder)
