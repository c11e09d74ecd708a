"""Writes Tiled's files for the tests.

Run as a module, it makes the folder `tiled` again: Tiled saves each map there, and tmxrasterizer
draws it. That needs both programs; the tests need neither.
"""

import base64
import gzip
import os
import random
import struct
import subprocess
import tempfile
import zlib
from pathlib import Path

from PIL import Image

from cartsmith.assets.build import write_asset
from cartsmith.assets.manifest import load_manifest
from cartsmith.gfx.read.tiled.cells import zstd

SAVED = Path(__file__).with_name("saved")
ENCODINGS = ("csv", "xml", "base64", "zlib", "gzip", "zstd")
ACROSS, DOWN, DIAGONAL = 1 << 31, 1 << 30, 1 << 29
GREYS = [(level, level, level, 255) for level in (255, 173, 82, 0)]
CLEAR = (0, 0, 0, 0)
# The milliseconds at which moving/drawn.png shows moving/lake.tmx, one below another.
MOMENTS = range(150, 4000, 300)


def noise(size, seed=0, colors=GREYS):
    image = Image.new("RGBA", size)
    image.putdata(random.Random(seed).choices(colors, k=size[0] * size[1]))
    return image


def properties(**values):
    lines = (
        f'<property name="{name}" type="{type(value).__name__.replace("str", "string")}" '
        f'value="{str(value).lower()}"/>'
        for name, value in values.items()
    )
    return f"<properties>{''.join(lines)}</properties>"


def tile_set(tiles=None, side=8, image="art.png", more='firstgid="1"', inside=""):
    """`tiles` has the properties of each id."""
    own = "".join(f'<tile id="{n}">{properties(**p)}</tile>' for n, p in (tiles or {}).items())
    return (
        f'<tileset {more} name="art" tilewidth="{side}" tileheight="{side}">'
        f'<image source="{image}"/>{own}{inside}</tileset>'
    )


def animated(id_, *frames, inside=""):
    """A frame is a tile's id and its milliseconds."""
    listed = "".join(f'<frame tileid="{tile}" duration="{ms}"/>' for tile, ms in frames)
    return f'<tile id="{id_}">{inside}<animation>{listed}</animation></tile>'


def data(numbers, encoding="csv", chunk=None):
    if encoding == "xml":
        form, text = "", "".join(f'<tile gid="{number}"/>' for number in numbers)
    elif encoding == "csv":
        form, text = 'encoding="csv"', ",".join(map(str, numbers))
    else:
        packers = {"zlib": zlib.compress, "gzip": gzip.compress, "zstd": zstd.compress}
        if not isinstance(numbers, bytes):
            numbers = struct.pack(f"<{len(numbers)}I", *numbers)
        packed = packers.get(encoding, bytes)(numbers)
        form = 'encoding="base64"' + f' compression="{encoding}"' * (encoding in packers)
        text = base64.b64encode(packed).decode()
    return f"<data {form}>{f'<chunk {chunk}>{text}</chunk>' if chunk else text}</data>"


def layer(rows, name="ground", encoding="csv", more="", chunk=None):
    size = f'width="{len(rows[0])}" height="{len(rows)}"'
    inside = data([n for row in rows for n in row], encoding, chunk and f"{chunk} {size}")
    return f'<layer name="{name}" {size} {more}>{inside}</layer>'


def tmx(size, *parts, side=8, more=""):
    """Each part has a line of its own, from line 2."""
    start = (
        f'<map orientation="orthogonal" width="{size[0]}" height="{size[1]}" '
        f'tilewidth="{side}" tileheight="{side}" {more}>'
    )
    return "\n".join([start, *parts, "</map>"])


class Cave:
    """The asset `cave`, converted. `others` are further entries, before it."""

    def __init__(self, folder, text=None, keys="", file="cave.tmx", others="", dmg=True):
        if text is not None:
            (folder / file).write_text(text, encoding="utf-8")
        entry = f"cave: {{kind: map, file: {file}, {keys}}}"
        (folder / "assets.yaml").write_text(f"{others}\n{entry}")
        self.job = next(
            j for j in load_manifest(folder / "assets.yaml") if j.assets[-1].name == "cave"
        )
        self.made = made = write_asset(self.job, folder, dmg=dmg)[-1]
        self.rows = {a.name.removeprefix("cave_"): [*map(tuple, a.rows)] for a in made.data.arrays}
        self.macros = {k.removeprefix("cave_"): value for k, value in made.data.macros.items()}
        self.warnings = [warning.cause for warning in made.warnings]

    def __getitem__(self, name):
        return [value for row in self.rows[name] for value in row]

    def at_each_cell(self, name):
        table = self[name]
        return [table[value] for value in self["map"]]


def _sample(encoding, infinite=False):
    """Three sorts of tile set, every flip, groups, and objects of each sort."""
    chance = random.Random(1)
    ground = [[chance.randint(1, 6) | (4 * y + x) % 8 << 29 for x in range(4)] for y in range(3)]
    plants = [[0, 7, 0, 8 | ACROSS], [0, 0, 0, 0], [20, 23 | DIAGONAL, 0, 23 | DOWN]]
    chunk = 'x="-2" y="-1"' if infinite else None
    bush = '<image source="bush.png"/>'
    return tmx(
        (4, 3),
        '<tileset firstgid="1" source="sets/rock.tsx"/>',
        tile_set({}, 16, "moss.png", 'firstgid="7"').replace('.png"', '.png" trans="ff00ff"'),
        '<tileset firstgid="20" name="plants" tilewidth="16" tileheight="32" columns="0">'
        f'<tile id="0" type="berry">{properties(hurts=True)}{bush}</tile>'
        '<tile id="3"><image source="tree.png"/></tile></tileset>',
        layer(ground, "ground", encoding, chunk=chunk),
        f'<group name="front">{layer(plants, "plants", encoding, chunk=chunk)}</group>',
        '<group name="draft" visible="0">',
        layer([[1] * 4] * 3, "old", encoding, chunk=chunk),
        '</group><group name="actors" offsetx="2" offsety="1"><objectgroup name="things">',
        '<object id="1" name="start" x="5.6" y="7.2"><point/></object>',
        f'<object id="2" type="door" x="16" y="0" width="8" height="24">{properties(to=300)}',
        '</object><object id="3" gid="20" x="32" y="32" width="16" height="16"/>',
        '<object id="4" template="sets/bat.tx" x="0" y="48" width="32" height="16">',
        f"{properties(speed=-2)}</object></objectgroup></group>",
        side=16,
        more=f'infinite="{int(infinite)}"',
    )


def _lake():
    """Animations that are flipped, covered, off the grid, of unlike lengths, and one that stops."""
    moving = (
        animated(0, (0, 300), (1, 600), (2, 300), (1, 300), inside=properties(wet=True)),
        animated(3, (1, 900), (2, 600), (0, 0)),
        animated(4, (4, 600), (5, 300)),
    )
    ground = [[1, 1 | ACROSS, 1 | DIAGONAL, 1 | DOWN], [2, 4, 3, 1], [1, 1, 1, 2]]
    return tmx(
        (4, 3),
        tile_set({}, 16, "lake.png", inside="".join(moving)),
        layer(ground),
        layer([[0, 0, 0, 0], [5, 0, 0, 2], [5, 6, 0, 0]], "over"),
        layer([[0] * 4, [0] * 4, [0, 0, 5 | ACROSS, 0]], "moved", more='offsetx="5" offsety="-3"'),
        side=16,
    )


def _save_with_tiled(drafts):
    def run(*command):
        subprocess.run(command, check=True, env=os.environ | {"QT_QPA_PLATFORM": "offscreen"})

    def save(option, text, *names):
        drafts.write_text(text)
        for name in names:
            run("tiled", option, "json" if name.endswith("j") else name[-3:], drafts, SAVED / name)

    (SAVED / "sets").mkdir(parents=True, exist_ok=True)
    noise((55, 37)).save(SAVED / "sets/rock.png")
    noise((32, 16), 1, [(255, 0, 255, 255), GREYS[3]]).save(SAVED / "moss.png")
    noise((16, 16), 2, [CLEAR, GREYS[0]]).save(SAVED / "bush.png")
    noise((16, 32), 3, [CLEAR, GREYS[1]]).save(SAVED / "tree.png")
    rock = {0: {"solid": True}, 1: {"solid": True, "grip": 3}}
    text = tile_set(rock, 16, SAVED / "sets/rock.png", 'margin="2" spacing="1"')
    drafts = drafts / "draft.tsx"
    save("--export-tileset", text, "sets/rock.tsx", "sets/rock.tsj")
    # Tiled has no command that saves a template.
    (SAVED / "sets/bat.tx").write_text(
        '<template>\n <tileset firstgid="1" source="rock.tsx"/>\n'
        f' <object type="bat" gid="2" width="16" height="16">{properties(speed=1, to=7)}</object>\n'
        "</template>\n"
    )
    drafts = SAVED / "draft.tmx"
    for encoding in ENCODINGS:
        save("--export-map", _sample(encoding), f"{encoding}.tmx")
    for encoding in "csv", "zstd":
        save("--export-map", _sample(encoding).replace(".tsx", ".tsj"), f"{encoding}.tmj")
    save("--export-map", _sample("zlib", infinite=True), "infinite.tmx", "infinite.tmj")
    drafts.unlink()
    run("tmxrasterizer", "--hide-layer", "things", SAVED / "csv.tmx", SAVED / "drawn.png")

    (SAVED / "moving").mkdir(exist_ok=True)
    art = noise((16, 96), 4)
    art.paste(noise((16, 32), 5, [CLEAR, CLEAR, GREYS[3]]), (0, 64))
    art.save(SAVED / "moving/lake.png")
    drafts, shot = SAVED / "moving/draft.tmx", SAVED / "moving/drawn.png"
    save("--export-map", _lake(), "moving/lake.tmx", "moving/lake.tmj")
    film = Image.new("L", (64, 48 * len(MOMENTS)))
    for number, ms in enumerate(MOMENTS):
        run("tmxrasterizer", "--advance-animations", str(ms), drafts, shot)
        # It makes room above the map for the layer that is moved.
        film.paste(Image.open(shot).crop((0, 3, 64, 51)), (0, 48 * number))
    film.save(shot)
    drafts.unlink()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        _save_with_tiled(Path(scratch))
