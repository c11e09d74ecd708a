import io
import random
import struct
import zlib

import numpy as np
import pytest
from PIL import Image

from cartsmith.errors import CartsmithError
from cartsmith.gfx import convert, load_picture
from cartsmith.gfx.read.loading import read_picture
from tests.cartsmith.gfx.pictures import CLEAR, colors_of, draw_graphics

GREY, RGB, INDEXED, GREY_ALPHA, RGBA = 0, 2, 3, 4, 6
ADAM7 = [(0, 0, 8, 8), (4, 0, 8, 8), (0, 4, 4, 8), (2, 0, 4, 4), (0, 2, 2, 4), (1, 0, 2, 2)]
ADAM7 += [(0, 1, 1, 2)]
SHAPE = np.random.default_rng(1).integers(0, 4, (16, 24))


def chunk(name, data):
    return struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))


def png(samples, color_type, depth, interlaced=False, size=None, **chunks):
    samples = np.atleast_3d(samples)
    raw = b""
    for left, top, across, down in ADAM7 if interlaced else [(0, 0, 1, 1)]:
        for line in samples[top::down, left::across]:
            bits = line.reshape(-1, 1) >> np.arange(depth)[::-1] & 1
            raw += b"\0" + np.packbits(bits).tobytes()
    size = size or (samples.shape[1], samples.shape[0])
    data = zlib.compress(raw)
    parts = [
        (b"IHDR", struct.pack(">IIBBBBB", *size, depth, color_type, 0, 0, interlaced)),
        *((name.encode(), bytes(content)) for name, content in chunks.items()),
        (b"IDAT", data[:9]),
        (b"IDAT", data[9:]),
        (b"IEND", b""),
    ]
    return b"\x89PNG\r\n\x1a\n" + b"".join(chunk(*part) for part in parts)


def read(data):
    return read_picture(io.BytesIO(data), "in.png")


def encodings(clear):
    """Four greys in every form. With `clear`, the lightest is transparent."""
    for depth in (2, 4, 8, 16):
        top = 2**depth - 1
        grey, alpha = SHAPE * top // 3, np.where(clear & (SHAPE == 3), 0, top)
        key = struct.pack(">H", top)
        yield grey, GREY, depth, {"tRNS": key} if clear else {}
        if depth >= 8:
            noise = np.where(alpha, grey, np.arange(grey.size).reshape(grey.shape) % top)
            yield np.dstack([grey] * 3), RGB, depth, {"tRNS": key * 3} if clear else {}
            yield np.dstack([noise, alpha]), GREY_ALPHA, depth, {}
            yield np.dstack([noise, grey, noise, alpha]), RGBA, depth, {}
    for depth, order in ((2, [2, 0, 3, 1]), (4, [1, 1, 3, 0, 2, 3]), (8, [2, 0, 0, 1, 3, 2] * 9)):
        spellings = [[n for n, level in enumerate(order) if level == want] for want in range(4)]
        indices = np.vectorize(lambda level, n, s=spellings: s[level][n % len(s[level])])(
            SHAPE, np.arange(SHAPE.size).reshape(SHAPE.shape)
        )
        chunks = {"PLTE": [85 * level for level in order for _ in range(3)]}
        if clear:
            chunks["tRNS"] = [255 * (level != 3) for level in order]
        yield indices, INDEXED, depth, chunks


@pytest.mark.parametrize("clear", [False, True])
@pytest.mark.parametrize("interlaced", [False, True])
@pytest.mark.parametrize("extra", [{}, {"gAMA": b"\0\1\x86\xa0", "sRGB": b"\0", "iCCP": b"bad"}])
def test_every_encoding_gives_the_same_picture(clear, interlaced, extra):
    expected = np.array([0, 0x294A, 0x56B5, CLEAR if clear else 0x7FFF])[SHAPE]
    for samples, color_type, depth, chunks in encodings(clear):
        picture = read(png(samples, color_type, depth, interlaced, **extra, **chunks))
        assert (draw_graphics(convert(picture)) == expected).all(), (color_type, depth)


@pytest.mark.parametrize("color_type", [GREY, INDEXED])
def test_one_bit_pictures(color_type):
    chunks = {"PLTE": [0, 0, 0, 255, 255, 255]} if color_type == INDEXED else {}
    picture = read(png(SHAPE % 2, color_type, 1, **chunks))
    assert (colors_of(picture.image) == SHAPE % 2 * 0x7FFF).all()


@pytest.mark.parametrize(("color_type", "channels"), [(GREY, 1), (RGB, 3)])
def test_a_16_bit_transparent_colour_is_compared_in_full(color_type, channels):
    samples = np.dstack([[[0x1234, 0x1235, 0x1334, 0x3412]]] * channels)
    picture = read(png(samples, color_type, 16, tRNS=b"\x12\x34" * channels))
    assert list(picture.image.getchannel("A").tobytes()) == [0, 255, 255, 255]


def test_colours_with_the_same_15_bits_are_one():
    near_whites = np.dstack([248 + np.arange(64).reshape(8, 8) % 8] * 3)
    assert convert(read(png(near_whites, RGB, 8))).palettes[0].count(0x7FFF) == 1


def test_a_huge_picture_is_refused_from_its_header():
    header_alone = png(SHAPE, GREY, 8, size=(4097, 4096))[:33]
    with pytest.raises(CartsmithError, match="4097x4096, past the limit of 16,777,216 pixels"):
        read(header_alone)


@pytest.mark.parametrize("kind", ["JPEG", "TIFF", "BMP"])
def test_another_format_named_png_is_named(tmp_path, kind):
    Image.new("RGB", (8, 8)).save(tmp_path / "art.png", kind)
    with pytest.raises(CartsmithError, match=f"art.png: this is a {kind}, not a PNG"):
        load_picture(tmp_path / "art.png")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "the file is empty"),
        (png(SHAPE, GREY, 8)[:-20], "ends early"),
        (png(SHAPE, GREY, 8).replace(b"\r\n", b"\n"), "copied as text"),
        (png(SHAPE, GREY, 8, size=(24, 24)), "rows are missing"),
        (png(SHAPE, INDEXED, 8, PLTE=[0] * 9), "past the 3 entries"),
        (png(SHAPE, INDEXED, 8), "past the 0 entries"),
        (png(SHAPE, RGB, 4), "header is not valid"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_damage_is_named(data, cause):
    with pytest.raises(CartsmithError, match=cause):
        read(data)


def test_a_changed_byte_is_an_error_or_harmless():
    good = png(SHAPE, INDEXED, 2, PLTE=range(12), tRNS=[0])
    for place in range(len(good)):
        damaged = bytearray(good)
        damaged[place] ^= 1 << place % 8
        try:
            assert read(damaged).image.tobytes() == read(good).image.tobytes(), place
        except CartsmithError:
            continue


def test_nonsense_chunks_with_good_checksums_raise_only_our_error():
    chance, refused = random.Random(0), 0
    for _ in range(400):
        chunks = {name: chance.randbytes(chance.randrange(14)) for name in ("PLTE", "tRNS")}
        color_type, depth = chance.choice([0, 2, 3, 4, 6]), chance.choice([1, 2, 4, 8, 16])
        size = chance.randrange(10), chance.randrange(10)
        try:
            assert read(png(SHAPE, color_type, depth, size=size, **chunks)).image.size == size
        except CartsmithError:
            refused += 1
    assert 0 < refused < 400
