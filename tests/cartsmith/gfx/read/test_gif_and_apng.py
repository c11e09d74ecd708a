import io
import random
import struct
import zlib
from fractions import Fraction
from typing import NamedTuple

import numpy as np
import pytest
from PIL import Image

from cartsmith.errors import CartsmithError
from cartsmith.gfx import Options, convert
from cartsmith.gfx.read.loading import read_picture

COLORS = np.array([(0, 0, 0, 0), (0, 0, 248, 255), (248, 0, 0, 255), (0, 248, 0, 255)], np.uint8)
KEEP, CLEAR, RESTORE = range(3)
SIDE = 8
SPRITES = Options(kind="sprites", animated=True)


class Patch(NamedTuple):
    indices: np.ndarray
    x: int = 0
    y: int = 0
    hundredths: int = 10
    disposal: int = KEEP
    blends: bool = True
    transparent: int = 0


def read(data, options=SPRITES):
    return read_picture(io.BytesIO(data), "in", options)


def pixels(picture):
    found = np.array(picture.image)
    found[found[..., 3] == 0] = 0
    return found


def filled(index):
    return Patch(np.full((SIDE, SIDE), index))


def gif(patches, loop=0, size=(SIDE, SIDE), interlaced=False):
    data = b"GIF89a" + struct.pack("<HHB2x", *size, 0x81) + COLORS[:, :3].tobytes()
    if loop is not None:
        data += b"!\xff\x0bNETSCAPE2.0\3\1" + struct.pack("<Hx", loop)
    for indices, x, y, hundredths, disposal, _, transparent in patches:
        data += b"!\xf9" + struct.pack(
            "<BBHBx", 4, (disposal + 1) << 2 | 1, hundredths, transparent
        )
        data += b"," + struct.pack("<4HB", x, y, *indices.shape[::-1], 0x40 * interlaced)
        rows = [*indices[::8], *indices[4::8], *indices[2::4], *indices[1::2]]
        # With a code size of 7, each code is a byte: clear, a pixel for each, and the end.
        codes = bytes([128, *np.ravel(rows if interlaced else indices), 129])
        data += bytes([7, len(codes)]) + codes + b"\0"
    return data + b";"


def chunk(name, data):
    return struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))


def apng_chunks(patches, plays=0, still=None):
    def rows(indices):
        return zlib.compress(b"".join(bytes([0, *row]) for row in indices))

    chunks = [
        (b"IHDR", struct.pack(">II5B", SIDE, SIDE, 8, 3, 0, 0, 0)),
        (b"acTL", struct.pack(">II", len(patches), plays)),
        (b"PLTE", COLORS[:, :3].tobytes()),
        (b"tRNS", b"\0"),
        *([(b"IDAT", rows(still.indices))] if still else []),
    ]
    sequence = iter(range(99))
    for number, (indices, x, y, hundredths, disposal, blends, _) in enumerate(patches):
        fields = *indices.shape[::-1], x, y, hundredths, 0, disposal, blends
        chunks.append((b"fcTL", struct.pack(">5I2H2B", next(sequence), *fields)))
        if number or still:
            chunks.append((b"fdAT", next(sequence).to_bytes(4) + rows(indices)))
        else:
            chunks.append((b"IDAT", rows(indices)))
    return chunks


def png(chunks):
    return b"\x89PNG\r\n\x1a\n" + b"".join(chunk(*each) for each in [*chunks, (b"IEND", b"")])


def apng(patches, **keys):
    return png(apng_chunks(patches, **keys))


def random_patches(seed, *, all_blend):
    chance, patches = np.random.default_rng(seed), []
    for number in range(chance.integers(2, 7)):
        width, height = chance.integers(1, SIDE + 1, 2) if number else (SIDE, SIDE)
        x, y = chance.integers(0, (SIDE - width + 1, SIDE - height + 1))
        delay, disposal, blends = chance.integers((2, 0, all_blend), (500, 3, 2)).tolist()
        patches.append(Patch(chance.integers(0, 4, (height, width)), x, y, delay, disposal, blends))
    return patches


def played(patches):
    canvas, frames = np.zeros((SIDE, SIDE), int), []
    for indices, x, y, _, disposal, blends, _ in patches:
        area = canvas[y : y + indices.shape[0], x : x + indices.shape[1]]
        before = area.copy()
        area[:] = np.where((indices == 0) & bool(blends), before, indices)
        frames.append(canvas.copy())
        area[:] = {KEEP: area, CLEAR: 0, RESTORE: before}[disposal]
    return np.vstack(frames)


@pytest.mark.parametrize("write", [gif, lambda patches: gif(patches, interlaced=True), apng])
def test_random_patches_are_blended_and_disposed_of(write):
    for seed in range(80):
        patches = random_patches(seed, all_blend=write is not apng)
        picture, expected = read(write(patches)), played(patches)
        assert np.array_equal(pixels(picture), COLORS[expected]), seed
        assert np.array_equal(np.array(picture.indices)[expected > 0], expected[expected > 0])
        assert picture.frame_info.durations == tuple(Fraction(p.hundredths, 100) for p in patches)


@pytest.mark.parametrize("kind", ["GIF", "PNG"])
def test_what_pillow_writes(kind):
    frames = np.random.default_rng(0).integers(1, 4, (16, 24))[None].repeat(4, 0)
    frames[1:, 3:9, 5] = 0
    frames[2, 10:, 9:] = 2
    first, *rest = (Image.fromarray(frame) for frame in COLORS[frames])
    stream, times = io.BytesIO(), [100, 250, 40, 1000]
    keys = {"disposal": 2} if kind == "GIF" else {}
    first.save(stream, kind, save_all=True, append_images=rest, duration=times, loop=0, **keys)
    picture = read(stream.getvalue())
    assert np.array_equal(pixels(picture), np.vstack(COLORS[frames]))
    assert [seconds * 1000 for seconds in picture.frame_info.durations] == times


def test_a_still_gif_is_the_same_as_its_png():
    image = Image.fromarray(np.random.default_rng(0).integers(0, 4, (16, 16), np.uint8))
    image.putpalette([0, 0, 0, 255, 255, 255, 0, 0, 255, 255, 0, 0])
    options, results = Options(kind="map", keep_palette_order=True), []
    for kind in ("GIF", "PNG"):
        image.save(stream := io.BytesIO(), kind)
        results.append(convert(read(stream.getvalue(), options), options))
    assert results[0] == results[1]


def test_a_later_frame_may_use_any_index_for_unchanged():
    picture = read(gif([filled(2), filled(2)._replace(transparent=2), filled(3)]))
    assert list(picture.indices.tobytes()[:: SIDE**2]) == [2, 2, 3]
    # Here index 0 is both transparent and black, so no one palette serves.
    picture = read(gif([filled(0), filled(0)._replace(transparent=1)]))
    assert (picture.indices, tuple(pixels(picture)[-1, 0])) == (None, (0, 0, 0, 255))


def test_plays_and_delays_are_a_browsers():
    patches = [filled(1)._replace(hundredths=delay) for delay in (0, 1, 2)]
    assert [read(gif(patches, loop)).frame_info.plays for loop in (None, 0, 2)] == [1, 0, 3]
    assert [seconds * 100 for seconds in read(gif(patches)).frame_info.durations] == [10, 10, 2]
    assert read(apng(patches, plays=2)).frame_info.plays == 2


@pytest.mark.parametrize("still", [None, filled(3)])
@pytest.mark.parametrize(
    "options",
    [
        Options(),
        Options(kind="map"),
        Options(kind="tiles"),
        Options(kind="sprites", frame=(4, 8)),
    ],
)
def test_an_animated_png_passes_for_its_default_image(options, still):
    chunks = apng_chunks([filled(1), filled(2)], still=still)
    plain = read(png(each for each in chunks if each[0] not in (b"acTL", b"fcTL", b"fdAT")))
    damaged = [(name, b"" if name == b"fdAT" else data) for name, data in chunks]
    for data in (png(chunks), png(damaged)):
        picture = read(data, options)
        assert convert(picture, options).tile_data == convert(plain, options).tile_data
        assert picture.image.tobytes() == plain.image.tobytes()
        assert "2 frames, and only its still picture is used" in picture.warnings[0].cause


def test_an_animated_png_as_sprites_says_that_it_gives_its_frames():
    data = apng([filled(1), filled(2)], still=filled(3))
    for animated, shown, warnings in ((None, [1, 2], 1), (True, [1, 2], 0), (False, [3], 0)):
        picture = read(data, Options(kind="sprites", animated=animated))
        assert list(picture.indices.tobytes()[:: SIDE**2]) == shown
        assert len(picture.warnings) == warnings


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (gif([filled(1)], size=(5000, 5000)), "5000x5000, past the limit"),
        (gif([filled(1)] * 300, size=(256, 256)), "its 300 frames is 256x76800, past the limit"),
        (gif([filled(1)._replace(x=1)]), "frame 1 is empty, or lies outside"),
        (gif([filled(1), filled(9)]), "past the 4 entries"),
        (gif([]), "it has no image"),
        (apng([filled(1), filled(1)._replace(y=1)]), "the header of frame 2 is not valid"),
        (png(apng_chunks([filled(1)] * 3)[:-2]), "the number of frames that it claims"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bombs_and_damage_are_named(data, cause):
    with pytest.raises(CartsmithError, match=cause):
        read(data)


def test_a_gif_that_is_cut_short_is_always_refused():
    data = gif(random_patches(1, all_blend=True))
    for length in range(len(data)):
        with pytest.raises(CartsmithError):
            read(data[:length])


def damaged(data, chance):
    data = bytearray(data)
    data[chance.randrange(len(data))] = chance.choice([0, 1, 255, chance.randrange(256)])
    return bytes(data)


@pytest.mark.parametrize("is_gif", [True, False])
def test_damage_raises_only_our_error(is_gif):
    chance, patches, refused = random.Random(0), random_patches(1, all_blend=True), 0
    whole, chunks = gif(patches), apng_chunks(patches)
    for _ in range(500):
        # A PNG's checksums are made anew, or they would stop nearly all of it.
        hurt = [(name, damaged(d, chance) if chance.random() < 0.1 else d) for name, d in chunks]
        try:
            read(damaged(whole, chance) if is_gif else png(hurt))
        except CartsmithError:
            refused += 1
    assert 0 < refused < 500
