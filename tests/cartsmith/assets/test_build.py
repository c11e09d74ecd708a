import io
import os

import numpy as np
import pytest

from cartsmith.assets.build import portray_assets
from cartsmith.assets.manifest import load_manifest
from cartsmith.assets.usage import read_usage
from cartsmith.errors import CartsmithError
from tests.cartsmith.assets.game import build_asset
from tests.cartsmith.gfx.pictures import (
    BLACK,
    BLUE,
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

GREYS, COLORS = tile(WHITE, LIGHT, DARK, BLACK), tile(YELLOW, GREEN, RED, BLUE, seed=1)


def job_for(folder, text, **pictures):
    for name, colors in pictures.items():
        save(folder / f"{name}.png", colors)
    (folder / "assets.yaml").write_text(text)
    (job,) = load_manifest(folder / "assets.yaml")
    return job


def test_a_changed_pixel_rewrites_the_assembly_alone(tmp_path):
    colors, out = row(GREYS, COLORS, GREYS), tmp_path / "out"
    job = job_for(tmp_path, "a: {kind: tiles, base_palette: 3}", a=colors)
    assert build_asset(job, out, dmg=True) == ()
    assert {*out.iterdir()} == {*job.outputs(out)}
    assert "_a_tile_pals::\n\t.db 0x03,0x04,0x03\n" in (out / "a.s").read_text()
    for path in job.outputs(out):
        os.utime(path, (0, 0))
    colors[0, 0] = WHITE if colors[0, 0] == BLACK else BLACK
    save(tmp_path / "a.png", colors)
    build_asset(job, out, dmg=True)
    assert [path.name for path in job.outputs(out) if path.stat().st_mtime] == ["a.s"]


def test_what_is_shared_is_stored_and_counted_once(tmp_path):
    text = "a: {kind: tiles}\nb: {kind: map, share_tiles: a}\nc: {kind: tiles, share_palettes: a}"
    job = job_for(tmp_path, text, a=row(GREYS, GREYS), b=row(COLORS, GREYS), c=COLORS)
    build_asset(job, tmp_path, dmg=True)
    usage = [(u.name, u.tiles, u.palettes, u.rom_bytes) for u in read_usage(job.summary(tmp_path))]
    assert usage == [("a", 3, 2, 48 + 16 + 3), ("b", 0, 0, 4), ("c", 1, 0, 17)]
    assert "_b_map::\n\t.db 0x02,0x00\n" in (tmp_path / "b.s").read_text()


def test_a_bad_picture_is_outlined_until_it_is_mended(tmp_path):
    out = tmp_path / "out"
    job = job_for(tmp_path, "a: {kind: map, max_palettes: 1}", a=row(GREYS, GREYS, COLORS))
    with pytest.raises(CartsmithError, match=r"(?s)a.png: at \(16, 0\).*a.errors.png: shows"):
        build_asset(job, out, dmg=False)
    assert [path.name for path in out.iterdir()] == ["a.errors.png"]
    save(tmp_path / "a.png", GREYS)
    build_asset(job, out, dmg=False)
    assert {*out.iterdir()} == {*job.outputs(out)}


@pytest.mark.parametrize(("keys", "other"), [("", COLORS), ("attributes: true", GREYS)])
def test_data_past_a_rom_bank_is_refused(tmp_path, keys, other):
    picture = np.tile(row(GREYS, other), (64, 64))
    job = job_for(tmp_path, f"a: {{kind: map, bank: 2, {keys}}}", a=picture)
    with pytest.raises(CartsmithError, match="more than a ROM bank holds"):
        build_asset(job, tmp_path, dmg=False)


def test_pictures_for_the_report(tmp_path):
    job = job_for(tmp_path, "a: {kind: map}", a=row(GREYS, COLORS, GREYS))
    (portrait,) = portray_assets(job, dmg=True)
    tiles, palettes, dmg, cgb = (colors_of(io.BytesIO(each.png)) for each in portrait.figures)
    assert (tiles == row(GREYS, COLORS)).all()
    swatches = palettes[::16, ::16]
    assert swatches.tolist() == [[WHITE, LIGHT, DARK, BLACK], [YELLOW, GREEN, RED, BLUE]]
    assert (len({*dmg.flat}), len({*cgb.flat})) == (4, 8)


def test_quantize_reports_its_error_as_a_warning(tmp_path):
    text = "a: {kind: map, quantize: true, max_palettes: 2, max_tiles: 5}"
    job = job_for(tmp_path, text, a=legal(1))
    (warning,) = build_asset(job, tmp_path, dmg=True)
    assert "RMS error" in warning.cause
    (usage,) = read_usage(job.summary(tmp_path))
    assert (usage.tiles <= 5, usage.palettes) == (True, 2)
