"""The public pictures. Their README says what each set must give."""

import shutil
import subprocess

import numpy as np
import pytest
from PIL import Image

from bench.gfx import fitting_picture
from cartsmith.cli.gfx import main
from cartsmith.gfx import load_picture
from tests.cartsmith.gfx.pictures import CLEAR, SHARED, colors_of, draw_outputs, outputs, public

MUST_CONVERT = ("0g01", "0g02", "0g04", "3p01", "3p02", "3p04")
TRUE_CAUSES = ("colours, ", "palettes, ", "not a multiple of 8", "half-transparent")
needs_rgbgfx = pytest.mark.skipif(not shutil.which("rgbgfx"), reason="rgbgfx is not on PATH")


@pytest.mark.parametrize("path", public("rgbds/*.png"))
def test_rgbgfx_fixtures_give_the_same_bytes(path, tmp_path, monkeypatch):
    monkeypatch.chdir(path.parent)
    flags = [f"@{path.stem}.flags"] if path.with_suffix(".flags").exists() else []
    assert main([*flags, *outputs(tmp_path), "-q", str(tmp_path / "out.palmap"), path.name]) == 0
    expected = {file.suffix: file.read_bytes() for file in path.parent.glob(f"{path.stem}.out.*")}
    assert expected
    found = {end: (tmp_path / f"out{end}").read_bytes() for end in expected}
    if path.stem == "column_major_palette":  # its palettes are chosen, and their numbers are free
        found, expected = (sorted(memoryview(f[".pal"]).cast("Q")) for f in (found, expected))
    assert found == expected


@pytest.mark.parametrize("path", public("pngsuite/*.png"))
def test_pngsuite_converts_exactly_or_is_refused_for_its_true_cause(path, tmp_path, capsys):
    colors = colors_of(load_picture(path).image)
    if not path.stem.endswith("16"):
        opaque = colors != CLEAR  # Pillow's reader misses the tRNS of a 4-bit grey file
        assert (colors_of(path)[opaque] == colors[opaque]).all()
    if main([str(path), *outputs(tmp_path)]) == 0:
        assert (draw_outputs(tmp_path, colors.shape[1] // 8) == colors).all()
    else:
        assert not path.stem.startswith("s08")
        assert not (path.stem.startswith("bas") and path.stem.endswith(MUST_CONVERT))
        message = capsys.readouterr().err
        assert any(cause in message for cause in TRUE_CAUSES)


@pytest.mark.parametrize("path", public("pngsuite/???i*.png"))
def test_interlaced_twins_are_the_same(path):
    twin = path.with_name(path.name[:3] + "n" + path.name[4:])
    assert load_picture(path).image.tobytes() == load_picture(twin).image.tobytes()


@pytest.mark.parametrize("path", public("pngsuite/???[!i]*.png"))
def test_pngsuite_quantized_looks_like_its_source(path, tmp_path):
    assert main([str(path), "--quantize", *outputs(tmp_path)]) == 0
    source = np.asarray(load_picture(path).image).astype(float)
    drawn = draw_outputs(tmp_path, -(-source.shape[1] // 8))[: len(source), : source.shape[1]]
    shown = source[..., 3] >= 128
    assert ((drawn != CLEAR) == shown).all()
    rgb = np.dstack([drawn >> shift & 31 for shift in (0, 5, 10)]) * 255 / 31
    error = np.sqrt(((rgb - source[..., :3])[shown] ** 2).mean())
    assert error <= np.sqrt(source[shown, :3].var(0).mean()) / 2


@pytest.mark.parametrize("path", public("packing/*.png"))
def test_packing_pictures_fit_8_palettes(path, tmp_path, capsys):
    assert main([str(path), "-m", *outputs(tmp_path)]) == 0
    assert (tmp_path / "out.pal").stat().st_size <= 8 * 8
    assert (draw_outputs(tmp_path, 20) == colors_of(path)).all()
    assert capsys.readouterr().err == ""


def both(path, flags, folder):
    """The files from rgbgfx and from cartsmith, or None where rgbgfx refuses."""
    results = []
    for convert in (lambda argv: subprocess.run(["rgbgfx", *argv]).returncode, main):
        status = convert([*flags, *outputs(folder), str(path)])
        if status and not results:
            return None
        assert status == 0, (path, flags)
        results.append({file.suffix: file.read_bytes() for file in folder.glob("out.*")})
    return results


@needs_rgbgfx
@pytest.mark.parametrize("flags", [["-u"], ["-m"]])
def test_no_more_palettes_than_rgbgfx_and_no_more_tiles_in_total(flags, tmp_path):
    for seed in range(12):
        fitting_picture(seed, 10 + seed).save(tmp_path / f"{seed}.png")
    paths = [*SHARED.glob("*/*.png"), *tmp_path.glob("*.png")]
    pairs = [pair for path in paths if (pair := both(path, [*flags, "-n", "32"], tmp_path))]
    assert len(pairs) >= 12
    assert all(len(ours[".pal"]) <= len(theirs[".pal"]) for theirs, ours in pairs)
    assert sum(len(ours[".2bpp"]) - len(theirs[".2bpp"]) for theirs, ours in pairs) <= 0


@needs_rgbgfx
@pytest.mark.parametrize("mode", ["L", "LA", "P"])
@pytest.mark.parametrize(
    "flags",
    [
        "",
        "-u -Z",
        "-X -b 250",
        "-Y -l 3",
        "-m -N 3,256 -b 7,9",
        "-N 5,256 -x 2",
        "-u -x 1",
        "-L 3,5:2,3 -Z",
        "-d 1",
        "-c dmg",
        "-c dmg=1E",
        "-c embedded",
        "-c #000,#555;#fff,#aaa,#000,#555",
    ],
)
def test_grey_indexed_and_given_palettes_give_rgbgfxs_bytes(mode, flags, tmp_path):
    chance = np.random.default_rng(0)
    for count in (1, 2, 3, 4):
        shapes = chance.choice(chance.permutation(4)[:count], (3, 8, 8))
        steps = chance.choice([1, -1], (4, 4, 2))
        shades = np.block([[shapes[chance.integers(3)][::y, ::x] for y, x in r] for r in steps])
        image = Image.fromarray((shades if mode == "P" else 85 * shades).astype(np.uint8))
        if mode == "P":
            image.putpalette([85] * 3 + [255] * 3 + [0] * 3 + [170] * 3)
        if mode == "LA":
            image.putalpha(Image.fromarray(255 * (shades != shades.max()).astype(np.uint8)))
        image.save(tmp_path / "in.png")
        if pair := both(tmp_path / "in.png", flags.split(), tmp_path):
            assert pair[1] == pair[0], count
