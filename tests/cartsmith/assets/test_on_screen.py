"""One C program shows a map and metasprites, from each form of the data, in an emulator."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

from cartsmith.assets.manifest import load_manifest
from cartsmith.cli.gfx import main
from cartsmith.gfx.model.color import darkness
from cartsmith.rom.header import Header, Mapper
from cartsmith.testing import boot
from cartsmith.toolchain.compile.compiler import compile_source
from cartsmith.toolchain.compile.options import CompileOptions
from cartsmith.toolchain.install.find import find_toolchain
from cartsmith.toolchain.link.linker import link
from tests.cartsmith.assets.game import build_asset
from tests.cartsmith.gfx.pictures import (
    BLACK,
    BLUE,
    CLEAR,
    DARK,
    GREEN,
    LIGHT,
    RED,
    WHITE,
    YELLOW,
    colors_of,
    legal,
    row,
    save,
    tile,
)

CORNERS = [(21, 13), (90, 70)]
PNG2ASSET = shutil.which("png2asset", path=Path(os.environ.get("GBDK_HOME", "absent"), "bin"))


def hero_sheet():
    colors = legal(7, columns=6, rows=4, palettes=3, transparent=True)
    colors[:16, :8] = CLEAR
    colors[:, 24:32] = colors[::-1, 23:15:-1]
    # An 8x16 object has one palette.
    colors[8:16], colors[24:] = np.roll(colors[:8], 3, 0), np.roll(colors[16:24], 5, 0)
    return colors


def composed(scene, hero):
    screen = scene.copy()
    for (x, y), frame in zip(CORNERS, np.hsplit(hero, 2), strict=True):
        area = screen[y : y + frame.shape[0], x : x + frame.shape[1]]
        area[frame != CLEAR] = frame[frame != CLEAR]
    return screen


def shown(folder, model):
    toolchain, objects = find_toolchain(), []
    shutil.copy(Path(__file__).with_name("show.c"), folder)
    for source in sorted(folder.glob("*.[cs]")):
        objects.append(source.with_suffix(".o"))
        compiled = compile_source(toolchain, source, objects[-1], CompileOptions(folder))
        assert not compiled.warnings
    link(toolchain, objects, {folder / "show.gb": Header(mapper=Mapper.MBC5)})
    with boot(folder / "show.gb", model) as console:
        console.tick(30)
        return colors_of(console.screenshot())


def from_manifest(folder, sprite_size, *, dmg):
    (folder / "assets.yaml").write_text(
        "scene: {kind: map, bank: auto}\n"
        f"hero: {{kind: sprites, frame: 24x32, sprite_size: {sprite_size}, pivot: [5, 30]}}\n"
    )
    for job in load_manifest(folder / "assets.yaml"):
        build_asset(job, folder, dmg=dmg)


@pytest.mark.parametrize("sprite_size", ["8x8", "8x16"])
def test_a_cgb_shows_the_pictures(tmp_path, sprite_size):
    scene = legal(2, columns=20, rows=18, palettes=8, shapes=40)
    save(tmp_path / "scene.png", scene)
    save(tmp_path / "hero.png", hero_sheet())
    from_manifest(tmp_path, sprite_size, dmg=False)
    assert (shown(tmp_path, "cgb") == composed(scene, hero_sheet())).all()


def test_a_cgb_shows_tiles_from_both_vram_banks(tmp_path):
    scene = np.vstack(np.hsplit(row(*(tile(WHITE, RED, BLUE, seed=n) for n in range(360))), 18))
    save(tmp_path / "scene.png", scene)
    save(tmp_path / "hero.png", hero_sheet())
    from_manifest(tmp_path, "8x8", dmg=False)
    assert (shown(tmp_path, "cgb") == composed(scene, hero_sheet())).all()


def test_a_dmg_shows_light_and_dark_in_order(tmp_path):
    palettes = np.array([[WHITE, LIGHT, DARK, BLACK], [YELLOW, GREEN, RED, BLUE]])
    one = tile(0, 1, 2, 3)
    shades = np.tile(row(one, one[::-1], tile(0, 3), one), (18, 5))
    scene = palettes[np.arange(160) // 24 % 2, shades]
    frames = np.tile(row(one, one[::-1], one[:, ::-1]), (4, 2))
    save(tmp_path / "scene.png", scene)
    save(tmp_path / "hero.png", np.array([CLEAR, GREEN, RED, BLUE])[frames])
    from_manifest(tmp_path, "8x16", dmg=True)
    screen = np.vectorize(darkness)(shown(tmp_path, "dmg"))
    found = np.unique(screen, return_inverse=True)[1].reshape(screen.shape)
    assert (found == composed(shades, np.where(frames, frames, CLEAR))).all()


def write_c(folder):
    for name, flags in (
        ("scene", "--bank auto"),
        ("hero", "--kind sprites --frame 24x32 --sprite-size 8x16"),
    ):
        path = folder / name
        assert main([f"{path}.png", "-m", "--source", f"{path}.c", *flags.split()]) == 0


def test_the_c_form_shows_the_same(tmp_path):
    scene = legal(3, columns=20, rows=18)
    save(tmp_path / "scene.png", scene)
    save(tmp_path / "hero.png", hero_sheet())
    write_c(tmp_path)
    assert (shown(tmp_path, "cgb") == composed(scene, hero_sheet())).all()


@pytest.mark.skipif(PNG2ASSET is None, reason="GBDK_HOME has no png2asset")
def test_png2assets_output_shows_the_same_and_has_no_name_that_ours_lacks(tmp_path):
    screens, names = [], []
    for tool in ("ours", "png2asset"):
        (folder := tmp_path / tool).mkdir()
        save(folder / "scene.png", legal(3, columns=20, rows=18, palettes=2))
        save(folder / "hero.png", hero_sheet())
        if tool == "ours":
            write_c(folder)
        else:
            for line in ("scene.png -map -use_map_attributes -b 255", "hero.png -sw 24 -sh 32"):
                subprocess.run([PNG2ASSET, *line.split()], cwd=folder, check=True)
        headers = "".join(path.read_text() for path in folder.glob("*.h"))
        names.append({*re.findall(r"\b(?:scene|hero)_\w+", headers)})
        screens.append(shown(folder, "cgb"))
    assert names[1] <= names[0]
    assert (screens[0] == screens[1]).all()
