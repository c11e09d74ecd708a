import re
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageFilter

from cartsmith.assets.build import write_asset
from cartsmith.assets.manifest import load_manifest
from cartsmith.cli.gfx import main
from cartsmith.errors import CartsmithError
from cartsmith.gfx import Options, Picture, convert, render
from cartsmith.gfx.model.color import darkness
from tests.cartsmith.gfx.pictures import (
    BLACK,
    BLUE,
    CLEAR,
    RED,
    WHITE,
    colors_of,
    legal,
    picture_of,
)


def photograph(size=(96, 64), alpha=False):
    noise = np.random.default_rng(0).integers(0, 256, (3, 4, 4), np.uint8)
    noise[..., 3] |= 0 if alpha else 255
    return Picture("test.png", Image.fromarray(noise).resize(size, Image.Resampling.BICUBIC))


def rms(graphics, picture, blur=0):
    pair = (image.convert("RGB") for image in (render(graphics), picture.image))
    drawn, source = (np.asarray(i.filter(ImageFilter.BoxBlur(blur)), float) for i in pair)
    return np.sqrt(((drawn - source) ** 2).mean())


def test_nothing_is_lossy_by_default():
    with pytest.raises(CartsmithError, match="--quantize"):
        convert(photograph())


def test_a_picture_that_fits_is_left_alone():
    graphics = convert(picture_of(legal(1)), Options(quantize=True, dither=True))
    assert (colors_of(render(graphics)) == legal(1)).all()


def test_the_reported_error_is_the_true_one_and_falls_with_more_palettes():
    errors = []
    for palettes in (1, 3, 8):
        graphics = convert(photograph(), Options(quantize=True, max_palettes=palettes))
        assert len(graphics.palettes) == palettes
        errors.append(rms(graphics, photograph()))
        assert re.search(r"RMS error (\S+)", str(graphics.warnings[0]))[1] == f"{errors[-1]:.1f}"
    assert errors[0] > errors[1] > errors[2]
    assert errors[2] < errors[0] / 2


@pytest.mark.parametrize("dither", [False, True])
@pytest.mark.parametrize("budget", [1, 20, 60])
def test_the_tile_budget_is_kept(budget, dither):
    options = Options(quantize=True, dither=dither, unique=True, max_tiles=(budget, 0))
    graphics = convert(photograph(), options)
    assert graphics.tile_count <= budget
    assert rms(graphics, photograph()) < (48 if budget == 1 else 24)


@pytest.mark.parametrize("budget", [None, (90, 0)])
def test_dithering_is_nearer_from_a_distance(budget):
    plain, dithered = (
        convert(photograph(), Options(quantize=True, dither=on, unique=True, max_tiles=budget))
        for on in (False, True)
    )
    assert rms(dithered, photograph(), blur=2) < rms(plain, photograph(), blur=2)


def test_for_a_dmg_each_pixel_keeps_its_shade():
    graphics = convert(photograph(), Options(quantize=True, dmg=True))
    slots = np.array([np.frombuffer(tile, np.uint8) for tile in graphics.tiles])
    luma = np.asarray(photograph().image)[..., :3] @ [0.2126, 0.7152, 0.0722]
    shades = (3 - luma / 85).reshape(8, 8, 12, 8).swapaxes(1, 2).reshape(-1, 64)
    assert np.abs(slots - shades).max() < 0.51


@pytest.mark.parametrize("dither", [False, True])
def test_favouring_colour_gives_up_the_shades_but_not_the_dmgs_limits(dither):
    picture = photograph((160, 144))
    options = Options(kind="map", unique=True, flip_x=True, dmg=True, quantize=True, dither=dither)
    shaded, colorful = (convert(picture, replace(options, favor_color=on)) for on in (False, True))
    assert rms(colorful, picture) < 0.8 * rms(shaded, picture)
    assert colorful.tile_count <= 256
    assert not any(placement.flip for placement in colorful.placements)
    for palette in colorful.palettes:
        assert all(darkness(a) < darkness(b) + 0.1 for a, b in pairwise(palette))
    assert "a DMG's shades" in str(colorful.warnings[0])


def test_colour_is_not_favoured_when_no_target_has_any():
    options = Options(quantize=True, dmg=True, cgb=False)
    plain, asked = (convert(photograph(), replace(options, favor_color=on)) for on in (False, True))
    assert asked.tile_data == plain.tile_data


def test_the_flag_and_the_key_favour_colour_alike(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    photograph().image.save("photo.png")
    results = []
    for key, flags in ("true", ""), ("color", "--favor-color"):
        command = f"photo.png --kind tiles --dmg --quantize {flags} -o photo.2bpp"
        assert main(command.split()) == 0
        Path("assets.yaml").write_text(f"photo: {{kind: tiles, quantize: {key}}}")
        (made,) = write_asset(load_manifest(tmp_path / "assets.yaml")[0], tmp_path, dmg=True)
        results.append(Path("photo.2bpp").read_bytes())
        assert b"".join(map(bytes, made.data.arrays[1].rows)) == results[-1]
    assert results[0] != results[1]


@pytest.mark.parametrize("dither", [False, True])
def test_to_fixed_palettes(dither):
    options = Options(quantize=True, dither=dither, palettes=((WHITE, RED, BLACK), (BLUE, BLACK)))
    assert {*colors_of(render(convert(photograph(), options))).flat} <= {WHITE, RED, BLUE, BLACK}


@pytest.mark.parametrize("bpp", [1, 2])
def test_sprites_keep_their_outline(bpp):
    picture = photograph((60, 20), alpha=True)
    options = Options(
        kind="sprites", frame=(20, 20), tall=True, quantize=True, dither=True, bpp=bpp
    )
    drawn = colors_of(render(convert(picture, options)))
    assert ((drawn == CLEAR) == (colors_of(picture.image) == CLEAR)).all()


def test_odd_sides_are_extended():
    graphics = convert(photograph((30, 17)), Options(quantize=True))
    assert "extended to 32x24" in str(graphics.warnings[0])
