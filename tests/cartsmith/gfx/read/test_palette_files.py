import random
import struct
from contextlib import suppress
from pathlib import Path

import pytest

from cartsmith.assets.build import write_asset
from cartsmith.assets.manifest import load_manifest
from cartsmith.errors import CartsmithError
from cartsmith.gfx import Options
from cartsmith.gfx.model.color import to_rgb
from cartsmith.gfx.palettes.palette_spec import parse_spec, read_palettes
from cartsmith.gfx.read.png import png_bytes
from tests.cartsmith.gfx.pictures import BLACK, BLUE, RED, WHITE, image_of, row, save, tile


def lines(colors, layout):
    return "".join(layout % to_rgb(color) + "\r\n" for color in colors)


def act(colors):
    table = b"".join(bytes(to_rgb(color)) for color in colors).ljust(768, b"\0")
    return table + struct.pack(">HH", len(colors), 0xFFFF)


def aco(colors):
    swatches = (struct.pack(">5H", 0, *(257 * v for v in to_rgb(color)), 0) for color in colors)
    return struct.pack(">HH", 1, len(colors)) + b"".join(swatches)


WRITERS = {
    "act": act,
    "aco": aco,
    "gbc": lambda colors: struct.pack(f"<{len(colors)}H", *colors),
    "gpl": lambda colors: ("GIMP Palette\nName: é\n#\n" + lines(colors, "%3d %3d %3d\tx")).encode(),
    "hex": lambda colors: lines(colors, "%02x%02x%02x").encode("utf-8-sig"),
    "png": lambda colors: png_bytes(image_of([colors]).resize((len(colors) * 3, 3), 0)),
    "psp": lambda c: (f"JASC-PAL\r\n0100\r\n{len(c)}\r\n" + lines(c, "%d %d %d")).encode(),
}


def written(folder, form, colors):
    path = folder / ("colors.pal" if form in ("gbc", "psp") else f"colors.{form}")
    path.write_bytes(WRITERS[form](colors))
    return path


@pytest.mark.parametrize("form", WRITERS)
def test_random_palettes_come_back(form, tmp_path):
    for count in range(1, 9):
        colors = random.Random(count).sample(range(1 << 15), 4 * count)
        path = written(tmp_path, form, colors)
        palettes = tuple(tuple(colors[n : n + 4]) for n in range(0, len(colors), 4))
        assert read_palettes(path, Options()) == palettes
        assert parse_spec(f"{form}:{path}", Options()).palettes == palettes


@pytest.mark.parametrize("form", WRITERS)
def test_a_damaged_file_gives_only_our_own_error(form, tmp_path):
    chance, path = random.Random(form), written(tmp_path, form, list(range(0, 8000, 1000)))
    whole, outcomes = path.read_bytes(), set()
    for _ in range(150):
        data = bytearray(whole[: chance.randint(0, 2 * len(whole))])
        for _ in range(chance.randint(0, 3) if data else 0):
            data[chance.randrange(len(data))] = chance.randrange(256)
        path.write_bytes(data)
        palettes = None
        with suppress(CartsmithError):
            palettes = read_palettes(path, Options())
        outcomes.add(palettes is None)
    assert outcomes == {True, False}


def converted(folder, name):
    save(folder / "art.png", row(tile(WHITE, BLACK), tile(RED, BLUE)))
    (folder / "assets.yaml").write_text(f"art:\n  kind: map\n  palettes: {name}\n")
    (job,) = load_manifest(folder / "assets.yaml")
    return job, write_asset(job, folder / "out", dmg=False)[0].data.arrays[0].rows


@pytest.mark.parametrize("form", WRITERS)
def test_an_entry_takes_its_palettes_from_a_file_that_is_tracked(form, tmp_path):
    path = written(tmp_path, form, [BLUE, 1, RED, 2, BLACK, WHITE, 3, 4])
    job, palettes = converted(tmp_path, path.name)
    assert palettes == [(BLUE, 1, RED, 2), (BLACK, WHITE, 3, 4)]
    assert path in job.inputs


def test_a_file_that_is_missing_or_too_long(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    written(tmp_path, "gpl", list(range(33)))
    with pytest.raises(CartsmithError, match=r"assets.yaml:3: .*\n.*did you mean 'colors.gpl'"):
        converted(Path(), "colours.gpl")
    with pytest.raises(CartsmithError, match=r"colors\.gpl: it has 33 colours, but 8 palettes"):
        converted(Path(), "colors.gpl")
