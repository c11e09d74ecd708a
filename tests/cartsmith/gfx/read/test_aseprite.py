import io
import random
import tracemalloc
import zlib

import numpy as np
import pytest
from PIL import Image

from cartsmith.cli.gfx import main
from cartsmith.errors import CartsmithError
from cartsmith.gfx import Options, convert
from cartsmith.gfx.read.loading import read_picture
from tests.cartsmith.gfx.read import aseprite_files as ase
from tests.cartsmith.gfx.read.aseprite_files import Cel, Layer, Slice, Tag, aseprite_bytes

NONE, RED, GREEN, BLUE = (0, 0, 0, 0), (255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255)
PALETTE = [(255, 255, 255, 255), BLUE, RED, GREEN]
SPRITES = Options(kind="sprites")


def read(data, options=SPRITES):
    return read_picture(io.BytesIO(data), "in.aseprite", options)


def solid(color, size=(1, 1)):
    return Image.new("P" if isinstance(color, int) else "RGBA", size, color)


def pixels(picture):
    found = np.array(picture.image)
    found[found[..., 3] == 0] = 0
    return found


def column(*layers, **keys):
    """The colour in each frame of a file that is one pixel large."""
    return [tuple(row[0]) for row in pixels(read(aseprite_bytes((1, 1), layers, **keys))).tolist()]


def random_file(seed):
    """Its bytes, and its frames as a painter who goes pixel by pixel draws them."""
    chance = random.Random(seed)
    mode = chance.choice(["RGBA", "LA", "P"])
    width, height, count = chance.randint(1, 9), chance.randint(1, 9), chance.randint(1, 4)
    inks = {
        "RGBA": [NONE, RED, GREEN, BLUE],
        "LA": [(9, 0), (0, 255), (90, 255)],
        "P": [0, 1, 2, 3],
    }
    frames, layers = np.zeros((count, height, width, 4), np.uint8), []
    for number in range(chance.randint(1, 4)):
        cels, drawn, shown = [], {}, chance.random() < 0.8
        for frame in range(count):
            if drawn and chance.random() < 0.3:
                link = chance.choice(list(drawn))
                cel = drawn[link]
                cels.append(cel._replace(content=link))
            else:
                image = Image.new(mode, (chance.randint(1, 6), chance.randint(1, 6)))
                image.putdata(chance.choices(inks[mode], k=image.width * image.height))
                corner = chance.randint(-3, 6), chance.randint(-3, 6)
                drawn[frame] = cel = Cel(image, *corner, raw=chance.random() < 0.2)
                cels.append(cel)
            for y, x in np.ndindex(height, width) if shown else ():
                if 0 <= x - cel.x < cel.content.width and 0 <= y - cel.y < cel.content.height:
                    ink = cel.content.getpixel((x - cel.x, y - cel.y))
                    if ink != inks[mode][0]:
                        grey = mode == "LA" and (ink[0], ink[0], *ink)
                        frames[frame, y, x] = PALETTE[ink] if mode == "P" else grey or ink
        layers.append(Layer(f"layer {number}", cels, flags=ase.VISIBLE * shown))
    durations = [chance.randint(1, 65535) for _ in range(count)]
    data = aseprite_bytes((width, height), layers, durations=durations, mode=mode, palette=PALETTE)
    return data, np.vstack(frames), durations


def test_random_files_come_back_as_drawn():
    for seed in range(150):
        data, frames, durations = random_file(seed)
        picture = read(data)
        assert np.array_equal(pixels(picture), frames), seed
        assert [seconds * 1000 for seconds in picture.frame_info.durations] == durations


def test_hidden_groups_and_reference_layers_are_left_out():
    assert column(
        Layer("under", [solid(GREEN)]),
        Layer("hidden", flags=0),
        Layer("inner", depth=1),
        Layer("deep", [solid(RED)], depth=2),
        Layer("beside", [solid(RED)], depth=1),
        Layer("photo", [solid(BLUE)], flags=ase.VISIBLE | ase.REFERENCE),
    ) == [GREEN]
    assert column(Layer("hidden", flags=0), Layer("shown"), Layer("a", [solid(RED)], depth=1)) == [
        RED
    ]


def test_z_index_counts_groups_and_hidden_layers_but_never_passes_the_background():
    raised = [Cel(solid(RED), z_index=z) for z in (2, 3, -9)]
    assert column(
        Layer("paper", [solid(GREEN)] * 3, flags=ase.VISIBLE | ase.BACKGROUND),
        Layer("moving", raised),
        Layer("hidden", [None] * 3, flags=0),
        Layer("group"),
        Layer("top", [solid(BLUE), solid(BLUE), None], depth=1),
        durations=[100] * 3,
    ) == [BLUE, RED, RED]


def test_opacity_is_rounded_as_aseprite_rounds():
    under, over = Layer("a", [solid((200, 10, 100, 255))]), solid((0, 255, 101, 255))
    half = Layer("b", [over], opacity=128)
    # Green is 10 + 122.98, which is cut to 132 and not rounded.
    assert column(under, half) == [(100, 132, 100, 255)]
    assert column(under, half, flags=0) == [(0, 255, 101, 255)]
    assert column(Layer("b", [Cel(over, opacity=128)], opacity=128)) == [(0, 255, 101, 64)]


def test_a_group_has_opacity_only_if_the_file_says_so():
    layers = Layer("group", opacity=0), Layer("a", [solid(RED)], depth=1)
    assert column(*layers) == [RED]
    assert column(*layers, flags=ase.HAS_OPACITY | ase.COMPOSES_GROUPS) == [NONE]


def test_a_blend_mode_is_refused_only_where_it_blends():
    shade = Layer("shade", [Cel(solid(BLUE), 2, 1)] * 2, blend_mode=1)
    body = Layer("body", [solid(RED, (2, 2)), solid(RED, (3, 3))])
    data = aseprite_bytes((4, 4), [body, shade], durations=[100, 100])
    assert tuple(pixels(read(data, None))[1, 2]) == BLUE
    with pytest.raises(CartsmithError, match=r"at \(2, 1\): in frame 2, layer 'shade' has a blend"):
        read(data)


def test_the_transparent_index_is_a_colour_on_a_visible_background():
    keys = {"mode": "P", "palette": PALETTE, "transparent": 2}
    assert column(Layer("a", [solid(2)]), **keys) == [NONE]
    assert column(Layer("a", [solid(0)]), Layer("b", [solid(2)]), **keys) == [PALETTE[0]]
    assert column(Layer("a", [solid(2)], flags=ase.VISIBLE | ase.BACKGROUND), **keys) == [RED]
    assert column(Layer("a", [solid(2)], flags=ase.BACKGROUND), **keys) == [NONE]


def test_an_indexed_file_keeps_its_order_in_every_frame():
    layer = Layer("a", [solid(3, (8, 8)), solid(1, (8, 8))], flags=ase.VISIBLE | ase.BACKGROUND)
    data = aseprite_bytes((8, 8), [layer], durations=[9, 9], mode="P", palette=PALETTE)
    options = Options(kind="tiles", keep_palette_order=True)
    graphics = convert(read(data, options), options)
    assert graphics.palettes == ((0x7FFF, 0x7C00, 0x001F, 0x03E0),)
    assert graphics.tile_data == b"\xff\xff" * 8 + b"\xff\0" * 8


def test_a_frame_can_change_the_palette():
    more = {1: [ase.palette_chunk([NONE, GREEN])]}
    keys = {"mode": "P", "palette": PALETTE, "durations": [9] * 3, "more_chunks": more}
    assert column(Layer("a", [solid(1), 0, 0]), **keys) == [BLUE, GREEN, GREEN]


@pytest.mark.parametrize(("kind", "full"), [(0x0004, 255), (0x0011, 63)])
def test_the_older_palette_chunks(kind, full):
    old = ase.chunk(kind, ase.pack("HBB3B", 1, 1, 1, 0, full, 0))
    keys = {"mode": "P", "palette": PALETTE, "more_chunks": {0: [old]}}
    data = aseprite_bytes((1, 1), [Layer("a", [solid(1)])], **keys)
    assert tuple(pixels(read(data))[0, 0]) == BLUE
    without_new = data.replace(b"\x19\x20", b"\x20\x20")
    assert tuple(pixels(read(without_new))[0, 0]) == GREEN


def test_tile_maps_with_every_flip():
    tile = np.array([[RED, GREEN], [BLUE, NONE]], np.uint8)
    turned = tile.swapaxes(0, 1)
    flips = {
        0: tile,
        ase.FLIP_X: tile[:, ::-1],
        ase.FLIP_Y: tile[::-1],
        ase.FLIP_DIAGONAL: turned,
        ase.FLIP_DIAGONAL | ase.FLIP_X: turned[:, ::-1],
    }
    tiles = [solid(NONE, (2, 2)), Image.fromarray(tile)]
    layer = Layer("map", [Cel([[0] * 5, [1 | flip for flip in flips]], y=-2)], tiles=tiles)
    assert np.array_equal(
        pixels(read(aseprite_bytes((10, 2), [layer]))), np.hstack([*flips.values()])
    )


def test_what_cannot_be_shown_is_warned_of():
    layer = Layer("ghost", [solid(1)], opacity=99)
    more = {0: [ase.chunk(0x2999, b"new")]}
    data = bytearray(aseprite_bytes((1, 1), [layer], mode="P", palette=PALETTE, more_chunks=more))
    data[34] = 2
    assert [warning.message for warning in read(bytes(data)).warnings] == [
        "warning: its pixels are 2:1, but a Game Boy's are square",
        "a chunk of unknown type $2999 is left out",
        "warning: layer 'ghost' is drawn solid, as the file is indexed",
    ]


def three_frames(size=(8, 8)):
    layer = Layer("a", [solid(color, size) for color in (RED, GREEN, BLUE)])
    return aseprite_bytes(size, [layer], durations=[100] * 3)


@pytest.mark.parametrize(
    ("options", "frames", "warned"),
    [
        (None, 1, True),
        (Options(), 3, False),
        (Options(kind="tiles"), 3, False),
        (Options(kind="tiles", animated=False), 1, False),
        (Options(kind="map"), 1, True),
        (Options(kind="map", animated=False), 1, False),
        (Options(kind="map", animated=True), 3, False),
    ],
)
def test_each_kind_takes_the_frames_that_it_can_use(options, frames, warned):
    picture = read(three_frames(), options)
    assert picture.image.size == (8, 8 * frames)
    assert ["only the first is used" in w.cause for w in picture.warnings] == [True] * warned


def test_no_tile_lies_across_two_frames():
    with pytest.raises(CartsmithError, match="frames are 8x12, which is not a multiple of 8x8"):
        read(three_frames((8, 12)), Options(kind="tiles"))
    with pytest.raises(CartsmithError, match="frames are 8x8, which is not a multiple of 8x12"):
        read(three_frames(), Options(kind="sprites", frame=(8, 12)))


def test_an_error_names_the_frame_and_the_place_in_it():
    faint = Cel(solid((9, 9, 9, 128)), 3, 5)
    data = aseprite_bytes((8, 8), [Layer("a", [solid(RED), None, faint])], durations=[9] * 3)
    with pytest.raises(CartsmithError, match=r"at \(0, 0\): in frame 3, .* at \(3, 5\) of frame 3"):
        convert(read(data), SPRITES)


def test_the_command_knows_the_file_by_its_content_and_never_writes_over_one(tmp_path, capsys):
    art, other, tiles = tmp_path / "art.png", tmp_path / "other.ase", tmp_path / "art.2bpp"
    art.write_bytes(three_frames())
    other.write_bytes(three_frames())
    assert main(["-o", str(tiles), str(art)]) == 0
    assert len(tiles.read_bytes()) == 3 * 16
    assert main(["--no-animated", "-o", str(tiles), str(art)]) == 0
    assert (len(tiles.read_bytes()), capsys.readouterr().err) == (16, "")
    assert main(["-o", str(other), str(art)]) == 1
    assert other.read_bytes() == three_frames()


def claiming(size):
    """A cel that claims this size, and unpacks to 16 MiB."""
    start = ase.pack("HhhBHh5xHH", 0, 0, 0, 255, 2, 0, *size)
    bomb = ase.chunk(0x2005, start, zlib.compress(bytes(16 << 20), 1))
    return aseprite_bytes((8, 8), [Layer("a", [None])], more_chunks={0: [bomb]})


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: aseprite_bytes((5000, 5000), []), "5000x5000, past the limit"),
        (lambda: aseprite_bytes((8, 8), [], durations=[1] * 4097), "more frames than the limit"),
        (
            lambda: aseprite_bytes((256, 256), [], durations=[1] * 257),
            "its 257 frames is 256x65792",
        ),
        (lambda: aseprite_bytes((8, 8), [Layer("")] * 1025), "limit of 1,024 layers"),
        (lambda: claiming((60000, 60000)), "layer 'a' is 60000x60000, past the limit"),
        (lambda: claiming((8, 8)), "layer 'a' has the wrong number of pixels"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bomb_is_refused_before_it_is_unpacked(make, cause):
    data = make()
    read(three_frames())  # so that no import is counted
    tracemalloc.start()
    try:
        with pytest.raises(CartsmithError, match=cause):
            read(data)
        assert tracemalloc.get_traced_memory()[1] < 2 << 20
    finally:
        tracemalloc.stop()


def test_linked_cels_count_toward_the_limit_each_time(monkeypatch):
    monkeypatch.setattr("cartsmith.gfx.read.aseprite.drawing.MAX_DRAWN", 25_000)
    layer = Layer("a", [solid(RED, (100, 100)), 0, 0])
    with pytest.raises(CartsmithError, match="more than the limit of 25,000 pixels"):
        read(aseprite_bytes((8, 8), [layer], durations=[9] * 3))


def full_file(mode):
    ink, clear = (1, 0) if mode == "P" else (RED, NONE)
    layers = [
        Layer("group", opacity=200),
        Layer("a", [Cel(solid(ink, (3, 3)), raw=True), 0], depth=1),
        Layer("map", [[[1, 0]], None], tiles=[solid(clear, (2, 2)), solid(ink, (2, 2))]),
    ]
    return aseprite_bytes(
        (8, 8),
        layers,
        durations=[50, 70],
        mode=mode,
        palette=PALETTE,
        tags=[Tag("go", 0, 1, ase.PING_PONG, 3)],
        slices=[Slice("hitbox", {0: (1, 1, 4, 4), 1: (0, 0, 2, 2)}, (1, 1), (1, 1, 2, 2))],
        flags=ase.HAS_OPACITY | ase.COMPOSES_GROUPS,
    )


def test_a_file_that_is_cut_short_is_always_refused():
    data = full_file("P")
    for length in range(len(data)):
        with pytest.raises(CartsmithError):
            read(data[:length])


@pytest.mark.parametrize("mode", ["P", "RGBA"])
def test_damage_raises_only_our_error(mode):
    chance, good, refused = random.Random(0), full_file(mode), 0
    for _ in range(500):
        data = bytearray(good)
        for _ in range(chance.randint(1, 3)):
            data[chance.randrange(len(data))] = chance.choice(
                [0, 1, 2, 3, 255, chance.randrange(256)]
            )
        try:
            read(bytes(data))
        except CartsmithError:
            refused += 1
    assert 0 < refused < 500
