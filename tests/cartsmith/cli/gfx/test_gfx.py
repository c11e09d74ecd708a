import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from cartsmith.cli.gfx import main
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
    draw,
    draw_outputs,
    legal,
    outputs,
    row,
    save,
    save_indexed,
    slots_of,
    tile,
)

HERE = Path()
OUTPUTS = outputs(HERE)
FIVE_COLOURS = tile(WHITE, LIGHT, DARK, BLACK, RED)


@pytest.fixture(autouse=True)
def _in_a_folder_with_a_picture(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save(Path("in.png"), legal(1))


def run(line):
    try:
        return main(line.split() if isinstance(line, str) else line)
    except SystemExit as stop:
        return stop.code


def files():
    return {str(path): path.read_bytes() for path in HERE.rglob("*") if path.is_file()}


@pytest.mark.parametrize("flag", ["--color", "--color-cur", "--nope"])
def test_a_flag_that_we_lack_is_refused_by_name(flag, capsys):
    assert run(f"in.png -o out.2bpp {flag} 2") == 2
    assert flag in capsys.readouterr().err.splitlines()[-1]
    assert list(files()) == ["in.png"]


@pytest.mark.parametrize(
    "line",
    [
        "in.png -o in.png",
        "in.png -o ./new/../in.png",
        "in.png -o",
        "-o in.png",
        "-o -p out.pal in.png",
        "-o in.png other.png",
        "--preview-dmg in.png other.png",
        "in.png -o out.2bpp -t {}.png",
        "in.png -o out.2bpp -p out.2bpp",
        "in.png other.png -o out.2bpp",
        "in.png -o out.2bpp -p .",
        "in.png -c hex:colors.hex -p colors.hex",
        "-r 1 -o in.png in.png",
        "-r 1 -o in.png colors.hex",
        ["in.png", "-o", ""],
    ],
    ids=str,
)
def test_a_slip_in_an_output_path_changes_no_file(line, capsys):
    save(Path("other.png"), legal(2))
    Path("colors.hex").write_text("ffffff\n")
    before = files()
    assert run(line) != 0
    assert capsys.readouterr().err
    assert files() == before


def test_a_link_to_the_input_is_the_input(capsys):
    Path("link.2bpp").hardlink_to("in.png")
    assert run("in.png -o link.2bpp") == 1
    assert "link.2bpp: this is an input" in capsys.readouterr().err


def test_a_refused_picture_leaves_the_old_outputs_and_an_outlined_copy(capsys):
    assert run("in.png -o build/in.2bpp") == 0
    before = Path("build/in.2bpp").read_bytes()
    save(Path("in.png"), FIVE_COLOURS)
    for _ in range(2):
        assert run("in.png -o build/in.2bpp") == 1
        assert "in.errors.png: shows those tiles" in capsys.readouterr().err
    assert Path("build/in.2bpp").read_bytes() == before
    assert colors_of("build/in.errors.png")[0, 0] == RED
    save(Path("in.png"), legal(1))
    assert run("in.png -o build/in.2bpp") == 0
    assert sorted(files()) == [str(Path("build/in.2bpp")), "in.png"]


def test_the_outlined_copy_never_replaces_an_artists_file():
    save(Path("in.png"), FIVE_COLOURS)
    save(Path("in.errors.png"), legal(2))
    before = files()
    assert run("in.png") == 1
    assert files() == before


@pytest.mark.parametrize("count", [3, 48])
def test_many_pictures_in_one_run_and_a_bad_one_among_them(count, capsys):
    names = [str(save(Path(f"p{seed}.png"), legal(seed))) for seed in range(count)]
    save(Path("p1.png"), FIVE_COLOURS)
    assert run([*names, "-m", "-o", "out/{}.2bpp", "-OPTA"]) == 1
    assert capsys.readouterr().err.startswith("p1.png: a tile can have 4 colours")
    for seed in (0, 2, count - 1):
        data = [
            Path(f"out/p{seed}.{e}").read_bytes() for e in ("2bpp", "pal", "tilemap", "attrmap")
        ]
        assert (draw(*data, 6) == legal(seed)).all()


def test_share_writes_one_tile_set_and_a_map_each():
    save(Path("flipped.png"), legal(1)[::-1])
    assert run("in.png -m -o alone.2bpp") == 0
    assert run("in.png flipped.png --share -m -o all.2bpp -p all.pal -T -A") == 0
    assert len(files()["all.2bpp"]) == len(files()["alone.2bpp"])
    names = ("all.2bpp", "all.pal", "flipped.tilemap", "flipped.attrmap")
    assert (draw(*map(files().get, names), 6) == legal(1)[::-1]).all()


def test_tiles_past_256_go_to_the_second_bank_or_are_warned_of(capsys):
    colors = row(*(tile(WHITE, BLACK, seed=n) for n in range(300)))
    save(Path("in.png"), colors)
    assert run(["in.png", "-u", *OUTPUTS]) == 0
    assert (draw_outputs(HERE, 300) == colors).all()
    assert "44 of the 300 tiles are in VRAM bank 1" in capsys.readouterr().err
    assert run("in.png -u -T") == 0
    assert "wrap at 256" in capsys.readouterr().err


def test_columns_slice_trim_and_numbers_in_other_bases():
    save(Path("in.png"), np.block([[tile(WHITE), tile(LIGHT)], [tile(DARK), tile(BLACK)]] * 2))
    Path("in.flags").write_text("# a comment\r\n-Z -L 0,8:2,2\r\n-b $10 -x 0b1 -l 010\r\n")
    assert run("@in.flags in.png -o out.2bpp -T -Q") == 0
    assert [slots_of(files()["out.2bpp"], n)[0, 0] for n in range(3)] == [2, 0, 3]
    assert len(files()["out.2bpp"]) == 3 * 16
    assert (files()["in.tilemap"], files()["in.palmap"]) == (b"\x10\x11\x12\x13", b"\x0a" * 4)


@pytest.mark.parametrize(
    ("spec", "content"),
    [
        ("#00f, #FF0000,#none,#fff;", None),
        ("hex:pal", "\ufeff0000ff\r\n#FF0000 \r\n00ff00\r\nffffff\r\n\r\n"),
        ("gpl:pal", "GIMP Palette\nName: x\n#\n0 0 255 Blue\n255\t0\t0\n 0 9 0\n255 255 255\n"),
        ("PSP:pal", "JASC-PAL\r\n0100\r\n4\r\n0 0 255\r\n255 0 0\r\n0 0 0\r\n255 255 255\r\n"),
        ("gbc:pal", b"\x00\x7c\x1f\x00\xff\xff\xff\x7f"),
        ("png:swatches.png", None),
        ("embedded", None),
    ],
)
def test_each_way_to_give_palettes(spec, content):
    save_indexed(Path("in.png"), tile(0, 1, 3), [BLUE, RED, GREEN, WHITE])
    save(Path("swatches.png"), row(*map(tile, (BLUE, RED, GREEN, WHITE))))
    Path("pal").write_bytes(content.encode() if isinstance(content, str) else content or b"")
    assert run(["in.png", "-c", spec, "-o", "out.2bpp"]) == 0
    assert (slots_of(files()["out.2bpp"], 0) == tile(0, 1, 3)).all()


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("#fff,#ggg", "'#ggg' is not a colour"),
        ("#000,#111,#222,#333,#444", "more than the 4 colours"),
        ("act:x.act", "x.act: cannot read it"),
        ("hex:bad", "bad:2: expected a colour"),
        ("gpl:bad", "bad:1: expected 'GIMP Palette'"),
        ("gbc:missing", "missing: "),
        ("dmg=00", "the same shade"),
        ("dmg", "needs a picture of 4 greys"),
        ("embedded", "needs an indexed PNG"),
    ],
)
def test_bad_palettes_are_explained(spec, message, capsys):
    Path("bad").write_text("ffffff\nwhite\n")
    assert run(["in.png", "-c", spec]) == 1
    assert message in capsys.readouterr().err


@pytest.mark.parametrize("flags", ["", "-m", "-u -Z", "-m -b 200,9 -N 4,256 -l 5"])
@pytest.mark.parametrize("transparent", [False, True])
def test_the_reverse_gives_the_picture_back(flags, transparent):
    colors = legal(4, transparent=transparent)
    save(Path("in.png"), colors)
    assert run(["in.png", *flags.split(), *OUTPUTS]) == 0
    assert run(["-r", "6", "back.png", *flags.split(), *OUTPUTS]) == 0
    assert (colors_of("back.png") == colors).all()


@pytest.mark.parametrize(
    "colors",
    [
        tile(RED),
        tile(WHITE, BLACK),
        tile(DARK, LIGHT),
        tile(CLEAR, RED),
        row(tile(RED, GREEN, BLUE), tile(WHITE, YELLOW)),
    ],
    ids=["one", "black and white", "greys", "transparent", "two palettes"],
)
def test_palettes_of_fewer_than_four_colours_survive_the_reverse(colors):
    save(Path("in.png"), colors)
    assert run(["in.png", *OUTPUTS]) == 0
    first = files()
    Path("in.png").unlink()
    assert run(["-r", "0", "in.png", *OUTPUTS]) == 0
    assert (colors_of("in.png") == colors).all()
    assert run(["in.png", *OUTPUTS]) == 0
    assert files() | {"in.png": b""} == first | {"in.png": b""}


def test_the_reverse_of_bare_tiles_is_grey_and_of_a_short_palette_is_coloured():
    Path("t.1bpp").write_bytes(np.packbits(tile(0, 1)).tobytes())
    assert run("-r 1 -d 1 -o t.1bpp back.png") == 0
    assert (colors_of("back.png") == tile(WHITE, BLACK)).all()
    Path("t.2bpp").write_bytes(b"\xf0\x00" * 8)
    Path("t.pal").write_bytes(b"\x1f\x00\x00\x7c")
    assert run("-r 1 -o t.2bpp -p t.pal back.png") == 0
    assert list(colors_of("back.png")[0]) == [BLUE] * 4 + [RED] * 4


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        ({"out.2bpp": bytes(17)}, "17 bytes are not whole tiles"),
        ({"out.2bpp": bytes(16)}, "asks for tile 1, but the last is 0"),
        ({"out.pal": bytes(8)}, "asks for palette"),
        ({"out.pal": bytes(7)}, "2 bytes a colour"),
        ({"out.attrmap": bytes(3)}, "has 3 bytes for 30 tiles"),
        ({"out.tilemap": b""}, "not 0"),
        ({"out.tilemap": bytes(7), "out.attrmap": bytes(7)}, "7 tiles do not fill rows of 6"),
    ],
)
def test_the_reverse_of_files_that_do_not_match(damage, message, capsys):
    assert run(["in.png", *OUTPUTS]) == 0
    for name, data in damage.items():
        Path(name).write_bytes(data)
    assert run(["-r", "6", "back.png", *OUTPUTS]) == 1
    assert message in capsys.readouterr().err


def test_the_dmg_preview_shows_shades_and_that_flips_are_lost():
    one = tile(YELLOW, GREEN, RED, BLUE)
    save(Path("in.png"), row(one, one[::-1]))
    assert run("in.png -m --preview-dmg dmg.png --preview-cgb cgb.png") == 0
    lightness_order = np.unique(-colors_of("dmg.png"), return_inverse=True)[1].reshape(8, 16)
    assert (lightness_order == row(*[tile(0, 1, 2, 3)] * 2)).all()
    cgb = colors_of("cgb.png")
    assert (cgb[:, 8:] == cgb[::-1, :8]).all()
    assert RED not in cgb


def test_streams_and_no_numpy():
    script = (
        "import sys; from cartsmith.cli.gfx import main; "
        "sys.exit(main(['-', '-o', '-']) or 'numpy' in sys.modules)"
    )
    done = subprocess.run(
        [sys.executable, "-c", script], input=files()["in.png"], capture_output=True, check=True
    )
    assert run("in.png -o out.2bpp") == 0
    assert done.stdout == files()["out.2bpp"]
