import random
import shutil
import subprocess
import sys
from itertools import accumulate, groupby
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from cartsmith.assets.build import write_asset
from cartsmith.assets.manifest import load_manifest
from cartsmith.errors import CartsmithError
from cartsmith.rom.header import Header, Mapper
from cartsmith.testing import boot
from cartsmith.toolchain.compile.compiler import compile_source
from cartsmith.toolchain.compile.options import CompileOptions
from cartsmith.toolchain.install.find import find_toolchain
from cartsmith.toolchain.link.linker import link
from tests.cartsmith.assets.game import build_asset
from tests.cartsmith.gfx.read import aseprite_files as ase
from tests.cartsmith.gfx.read.aseprite_files import Layer, Slice, Tag, aseprite_bytes

TICKS_A_MILLISECOND = 0.0597275
LOOP, STOP = (0, 1), (0, 0)


def write_hero(folder, durations, keys="", size=(16, 16), **parts):
    """Frame N is a black bar of N + 1 pixels."""
    bars = [Image.new("RGBA", (n % 8 + 1, 1), "black") for n in range(len(durations))]
    data = aseprite_bytes(size, [Layer("bar", bars)], durations=durations, **parts)
    (folder / "hero.aseprite").write_bytes(data)
    (folder / "assets.yaml").write_text(f"hero: {{kind: sprites, file: hero.aseprite, {keys}}}")
    return load_manifest(folder / "assets.yaml")[0]


class Hero:
    def __init__(self, folder, durations=(100,) * 4, keys="", **parts):
        (made,) = write_asset(write_hero(folder, durations, keys, **parts), folder, dmg=False)
        self.arrays = {a.name.removeprefix("hero_"): list(a.rows) for a in made.data.arrays}
        self.macros = {k.removeprefix("hero_"): value for k, value in made.data.macros.items()}
        self.warnings = [warning.message for warning in made.warnings]

    def box(self, name):
        return tuple(self.macros[f"{name}_{each}"] for each in "XYWH")


@pytest.mark.parametrize(
    ("tag", "frames"),
    [
        (Tag("t", 1, 3), [1, 2, 3]),
        (Tag("t", 1, 3, ase.REVERSE), [3, 2, 1]),
        (Tag("t", 1, 2, ase.FORWARD, 2), [1, 2, 1, 2]),
        (Tag("t", 0, 3, ase.PING_PONG), [0, 1, 2, 3, 2, 1]),
        (Tag("t", 0, 2, ase.PING_PONG, 1), [0, 1, 2]),
        (Tag("t", 0, 2, ase.PING_PONG, 2), [0, 1, 2, 1, 0]),
        (Tag("t", 0, 2, ase.PING_PONG_REVERSE, 3), [2, 1, 0, 1, 2, 1, 0]),
        (Tag("t", 2, 3, ase.PING_PONG), [2, 3]),
        (Tag("t", 2, 2, ase.PING_PONG), [2]),
        (Tag("t", 2, 9), [2, 3]),
    ],
)
def test_a_tag_plays_as_in_aseprite(tmp_path, tag, frames):
    hero = Hero(tmp_path, tags=[tag])
    assert hero.arrays["anim_t"] == [*((6, n) for n in frames), STOP if tag.repeat else LOOP]
    assert hero.arrays["anim"] == [(6, 0), (6, 1), (6, 2), (6, 3), LOOP]
    assert (hero.macros["FRAME_COUNT"], hero.warnings) == (4, [])


def test_every_frame_ends_within_half_a_tick_of_its_time(tmp_path):
    chance = random.Random(0)
    durations = [chance.choice([25, 42, 4270, 65535, chance.randint(17, 400)]) for _ in range(200)]
    steps = Hero(tmp_path, durations).arrays["anim"][:-1]
    assert all(1 <= ticks <= 255 for ticks, _ in steps)
    lengths = [sum(ticks for ticks, _ in run) for _, run in groupby(steps, lambda step: step[1])]
    for ticks, due in zip(accumulate(lengths), accumulate(durations), strict=True):
        assert abs(ticks - due * TICKS_A_MILLISECOND) < 0.51


def test_a_frame_that_is_too_short_still_shows(tmp_path):
    hero = Hero(tmp_path, [1, 1, 98])
    assert (hero.arrays["anim"], hero.warnings) == ([(1, 0), (1, 1), (4, 2), LOOP], [])
    assert Hero(tmp_path, [5] * 10).warnings == [
        "warning: hero_anim takes 10 screen frames, and should take 3"
    ]


def test_any_tag_gets_a_name_of_its_own(tmp_path):
    typed = ["Run Left", "Run-Left", "Run_Left_2", "saut\u00e9", "\u8d70\u308b", "*/\n#error", "if"]
    hero = Hero(tmp_path, tags=[Tag(name, 0, 0) for name in typed])
    names = [name.removeprefix("anim_") for name in hero.arrays if name.startswith("anim_")]
    assert names == ["Run_Left", "Run_Left_3", "Run_Left_2", "saute", "5", "error", "if"]
    assert hero.warnings == [
        "warning: tag 'Run-Left' is hero_anim_Run_Left_3, since another has its name",
        "warning: tag '\u8d70\u308b' is hero_anim_5, since C cannot spell its name",
    ]


def test_what_an_animation_cannot_hold_is_said(tmp_path):
    hero = Hero(tmp_path, [50] * 257, tags=[Tag("all", 0, 255), Tag("in", 1, 2, ase.REVERSE)])
    assert hero.warnings == [
        "warning: hero_anim is left out, as an animation can name only frames 0 to 255",
        "warning: tag 'all' plays 'in' only once, forward",
    ]
    with pytest.raises(CartsmithError, match="with hero_anim_t, its animations take more than"):
        Hero(tmp_path, tags=[Tag("t", 0, 3, repeat=65535)])


def test_the_hit_box_counts_from_the_pivot(tmp_path):
    box = Slice("Hit Box", {0: (4, 2, 8, 14)})
    hero = Hero(tmp_path, slices=[box])
    assert (hero.box("PIVOT"), hero.box("HITBOX")) == ((8, 8, 8, 14), (-4, -6, 8, 14))
    assert "hitboxes" not in hero.arrays
    hero = Hero(tmp_path, slices=[box._replace(name="Slice 1", pivot=(4, 14), center=(1, 1, 2, 2))])
    assert (hero.box("PIVOT"), hero.box("HITBOX")) == ((8, 16, 8, 14), (-4, -14, 8, 14))
    hero = Hero(tmp_path, slices=[box._replace(pivot=(0, 0)), Slice("pivot", {0: (3, 9, 1, 1)})])
    assert (hero.box("PIVOT"), hero.box("HITBOX")) == ((3, 9, 8, 14), (1, -7, 8, 14))
    hero = Hero(tmp_path, keys="pivot: [0, 0], hitbox: 5x6", slices=[box._replace(pivot=(1, 1))])
    assert (hero.box("PIVOT"), hero.box("HITBOX")) == ((0, 0, 5, 6), (4, 2, 5, 6))


def test_slices_that_move_have_a_box_for_each_frame(tmp_path):
    body = Slice("hitbox", {0: (4, 2, 8, 14), 2: (4, 8, 8, 8)}, pivot=(4, 6))
    sword = Slice("sword", {1: (12, 0, 9, 3), 3: (0, 0, 0, 0)})
    hero = Hero(tmp_path, slices=[sword, body, Slice("far", {0: (300, 0, 1, 1)})])
    assert hero.arrays["hitboxes"] == [(-4, -6, 8, 14)] * 2 + [(-4, 0, 8, 8)] * 2
    assert hero.arrays["slice_sword"] == [(0, 0, 0, 0), *[(4, -8, 9, 3)] * 2, (0, 0, 0, 0)]
    assert hero.warnings == [
        "warning: the pivot of slice 'hitbox' moves, but a sprite has one pivot",
        "warning: hero_slice_far is left out, as slice 'far' does not fit in bytes",
    ]


def test_frames_that_are_cut_up_are_named_by_their_first_piece(tmp_path):
    hero = Hero(tmp_path, [100, 100], "frame: 8x8", slices=[Slice("a", {0: (9, 10, 4, 4)})])
    assert (hero.macros["FRAME_COUNT"], hero.arrays["anim"]) == (8, [(6, 0), (6, 4), LOOP])
    assert hero.box("HITBOX") == (-3, -2, 4, 4)


def test_a_plain_png_has_a_frame_count_and_imports_no_other_reader(tmp_path):
    sheet = Image.new("RGBA", (24, 8))
    sheet.putpixel((0, 0), (0, 0, 0, 255))
    sheet.save(tmp_path / "hero.png")
    (tmp_path / "assets.yaml").write_text("hero: {kind: sprites, frame: 8x8}")
    script = (
        "import sys, pathlib; from cartsmith.assets import build, load_manifest\n"
        "folder = pathlib.Path(sys.argv[1])\n"
        "build.write_asset(load_manifest(folder / 'assets.yaml')[0], folder, dmg=True)\n"
        "print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script, tmp_path], text=True).split()
    readers = "read.aseprite read.gif read.apng read.frame_strip model.frame_info write.animations"
    assert "cartsmith.gfx.read.png" in loaded
    assert not {f"cartsmith.gfx.{name}" for name in readers.split()} & set(loaded)
    header = (tmp_path / "hero.h").read_text()
    assert "#define hero_FRAME_COUNT 3\n" in header
    assert "anim" not in header


@pytest.fixture(scope="module")
def rom(tmp_path_factory):
    folder, toolchain = tmp_path_factory.mktemp("animation"), find_toolchain()
    tags = [Tag("walk", 0, 2, ase.PING_PONG), Tag("nap", 3, 4, repeat=1)]
    slices = [Slice("hitbox", {0: (2, 0, 12, 16), 4: (2, 0, 5, 16)})]
    job = write_hero(folder, [100, 50, 250, 5000, 117], "bank: 2", tags=tags, slices=slices)
    assert not build_asset(job, folder, dmg=True)
    shutil.copy(Path(__file__).with_name("animate.c"), folder)
    objects = []
    for source in sorted(folder.glob("*.[cs]")):
        objects.append(source.with_suffix(".o"))
        assert not compile_source(toolchain, source, objects[-1], CompileOptions(folder)).warnings
    link(toolchain, objects, {folder / "animate.gb": Header(mapper=Mapper.MBC5)})
    return folder / "animate.gb"


def watch(console, count):
    """(frame, how long it stayed) for each frame, told from its bar on the screen."""
    frames = []
    for _ in range(count):
        console.tick()
        row = np.asarray(console.screenshot().convert("L"))[32, 32:40]
        frames.append(int((row < 100).sum()) - 1)
    return [(frame, len(list(run))) for frame, run in groupby(frames)]


@pytest.mark.parametrize("model", ["dmg", "cgb"])
def test_the_screen_changes_at_the_files_times(rom, model):
    with boot(rom, model) as console:
        console.tick(30)
        assert watch(console, 20) == [(0, 20)]
        console.write("wanted", b"\1")
        assert watch(console, 70)[1:9] == [(1, 3), (2, 15), (1, 3), (0, 6)] * 2

        console.write("wanted", b"\2")
        console.tick(299 + 7)
        assert console.read("player", 3)[1:] == bytes([4, 0])
        console.tick()
        assert console.read("player", 3)[1:] == bytes([4, 1])
        assert (watch(console, 20), console.read_int("box_width")) == ([(4, 20)], 5)

        console.write("again", b"\1")
        assert watch(console, 310)[1] == (3, 299)
