import os
import random
import shutil
import subprocess
from functools import cache
from pathlib import Path

import pytest

from cartsmith.assets.compress import compressed
from cartsmith.assets.job import Asset
from cartsmith.assets.kind import Converted
from cartsmith.assets.manifest import load_manifest
from cartsmith.assets.usage import read_usage
from cartsmith.cli import main as cartsmith
from cartsmith.codegen.compression import PACKERS
from cartsmith.codegen.compression.gb_and_rle import compress_gb, compress_rle
from cartsmith.codegen.data import Array, NamedData, Record
from cartsmith.errors import CartsmithError
from cartsmith.gfx import Options, convert, load_picture
from cartsmith.testing import boot
from cartsmith.toolchain.compile.object_cache import Cache
from tests.cartsmith.assets.game import build_asset, build_game
from tests.cartsmith.codegen.samples import sample
from tests.cartsmith.gfx.pictures import legal, save

GBCOMPRESS = shutil.which("gbcompress", path=Path(os.environ.get("GBDK_HOME", "absent"), "bin"))


def unpack_gb(packed):
    stream, data = iter(packed), bytearray()
    while command := next(stream):
        kind, count = command >> 6, command % 64 + 1
        operands = bytes(next(stream) for _ in range([1, 2, 2, count][kind]))
        if kind == 2:
            for _ in range(count):
                data.append(data[int.from_bytes(operands, "little") - 0x10000])
        else:
            data += operands * (1 if kind == 3 else count)
    assert not list(stream)
    return data


def unpack_rle(packed):
    stream, data = iter(packed), b""
    while command := next(stream):
        assert command != 128
        if command > 128:
            data += bytes([next(stream)]) * (256 - command)
        else:
            data += bytes(next(stream) for _ in range(command))
    assert not list(stream)
    return data


def least_gb_size(data):
    """By trying every command at every place."""

    @cache
    def tail(at):
        if at == len(data):
            return 1
        sizes = []
        for end in range(at + 1, min(len(data), at + 128) + 1):
            part, count = data[at:end], end - at
            if count <= 64:
                sizes.append(1 + count + tail(end))
                if count > 1 and part == part[:1] * count:
                    sizes.append(2 + tail(end))
                if data.find(part) < at:
                    sizes.append(3 + tail(end))
            if part == part[:2] * (count // 2):
                sizes.append(3 + tail(end))
        return min(sizes)

    return [tail(at) for at in reversed(range(len(data) + 1))][-1]


@pytest.mark.parametrize(("pack", "unpack"), [(compress_gb, unpack_gb), (compress_rle, unpack_rle)])
def test_round_trips(pack, unpack):
    for seed in range(120):
        data = sample(seed, seed * 9)
        assert unpack(pack(data)) == data


def test_no_gb_encoding_is_shorter():
    for seed in range(60):
        data = sample(seed, 200) if seed % 2 else bytes(random.Random(seed).choices(b"\0a", k=90))
        assert len(compress_gb(data)) == least_gb_size(data)


def test_rle_splits_a_run_where_that_is_shorter():
    assert compress_rle(b"aabb") == b"\xfea\xfeb\0"
    assert compress_rle(b"abbc") == b"\x04abbc\0"
    assert len(compress_rle(b"xy" + b"a" * 128)) == 4 + 2 + 1


@pytest.mark.skipif(GBCOMPRESS is None, reason="GBDK_HOME has no gbcompress")
@pytest.mark.parametrize(("name", "pack"), [("gb", compress_gb), ("rle", compress_rle)])
def test_gbcompress_reads_ours_and_makes_nothing_smaller(tmp_path, name, pack):
    def run(data, *flags):
        (tmp_path / "in").write_bytes(data)
        subprocess.run([GBCOMPRESS, f"--alg={name}", *flags, "in", "out"], cwd=tmp_path, check=True)
        return (tmp_path / "out").read_bytes()

    for seed in range(20):
        data = sample(seed, 1500)
        assert run(pack(data), "-d") == data
        assert len(pack(data)) <= len(run(data))


UNPACKS = """
#include <gbdk/gbdecompress.h>
#include <gbdk/rledecompress.h>
#include "tiles.h"
#include "runs.h"

uint8_t from_gb[tiles_SIZE], from_rle[runs_SIZE + 7], done;
uint16_t size, parts;

void main(void)
{
    SWITCH_ROM(BANK(tiles));
    size = gb_decompress(tiles, from_gb);
    gb_decompress_bkg_data(100, tiles);
    gb_decompress_sprite_data(3, tiles_head);
    SWITCH_ROM(BANK(runs));
    rle_init((void *)runs);
    while (rle_decompress(from_rle + 7 * parts, 7))
        parts++;
    done = rle_decompress(from_rle, 1) == RLE_STOP;
    for (;;)
        wait_vbl_done();
}
"""


@pytest.mark.usefixtures("on_each_toolchain")
def test_the_console_unpacks_both_with_its_screen_on(tmp_path):
    """The background's tiles run from $9640 past $97FF and on from $8800."""
    tiles, head, runs = sample(1, 150 * 16), sample(2, 100 * 16), sample(3, 2000)
    for name, data in {"tiles": tiles, "tiles_head": head, "runs": runs}.items():
        (tmp_path / f"{name}.bin").write_bytes(data)
    assets = """
        tiles: {kind: binary, compress: gb, bank: 2}
        tiles_head: {kind: binary, compress: gb}
        runs: {kind: binary, compress: rle, bank: 3}
    """
    rom = build_game(tmp_path, assets, '#include "tiles_head.h"' + UNPACKS)
    with boot(rom, "dmg") as console:
        console.tick(5)
        console.run_until(lambda: console.read_int("done"))
        vram = console.vram()
        assert console.read("from_gb", console.read_int("size", 2)) == tiles
        assert (console.read("from_rle", 2000), console.read_int("parts", 2)) == (runs, 2000 // 7)
        assert vram[0x1640:0x1800] + vram[0x800 : 0x800 + 122 * 16] == tiles
        assert vram[3 * 16 : 103 * 16] == head


def built(folder, text):
    (folder / "assets.yaml").write_text(text)
    (job,) = load_manifest(folder / "assets.yaml")
    return build_asset(job, folder, dmg=False), read_usage(job.summary(folder))[0]


def test_a_map_has_three_arrays_compressed_and_its_palettes_as_they_are(tmp_path):
    save(tmp_path / "a.png", legal(1).repeat(2, 0))
    main = '#include "a.h"\nconst uint16_t size = a_map_SIZE;\nvoid main(void) {}'
    rom = build_game(tmp_path, "a: {kind: map, compress: gb, flips: false}", main, "cgb")
    graphics = convert(load_picture(tmp_path / "a.png"), Options(kind="map", unique=True))
    plain = {"tiles": "tile_data", "map": "tilemap", "map_attributes": "attrmap"}
    with boot(rom, "cgb") as console:
        for name, field in plain.items():
            packed = compress_gb(getattr(graphics, field))
            assert console.read(f"a_{name}", len(packed)) == packed
        assert console.read("a_palettes", 2) == graphics.palette_data[:2]
        assert console.read_int("size", 2) == len(graphics.tilemap)


def test_only_the_compressed_size_must_fit_a_bank(tmp_path):
    (tmp_path / "a.bin").write_bytes(bytes(127 * 1000))
    warnings, usage = built(tmp_path, "a: {kind: binary, compress: rle, bank: auto}")
    assert (warnings, usage.rom_bytes, usage.saved_bytes) == ((), 2001, 127_000 - 2001)
    for name in ("gb", "zx0", "best"):
        with pytest.raises(CartsmithError, match=f"`compress: {name}` takes 65,535"):
            built(tmp_path, f"a: {{kind: binary, compress: {name}}}")


@pytest.mark.parametrize(
    ("data", "words"),
    [(bytes(range(200)), "5 bytes larger"), (bytes(9000), "unpacks to 9,000 bytes")],
)
def test_compression_that_cannot_serve_gets_a_warning(tmp_path, data, words):
    (tmp_path / "a.bin").write_bytes(data)
    (warning,), _ = built(tmp_path, "a: {kind: binary, compress: gb}")
    assert words in warning.cause
    assert built(tmp_path, "a: {kind: binary, compress: gb, silence: true}")[0] == ()


@pytest.mark.parametrize(
    ("data", "chosen"),
    [
        (random.Random(1).randbytes(600), "plain"),
        (b"\1" * 100 + b"\2" * 100, "rle"),
        (b"ab" * 60, "gb"),
        (sample(1, 3000), "zx0"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_best_takes_the_smallest_and_the_header_names_its_unpackers(tmp_path, data, chosen):
    (tmp_path / "a.bin").write_bytes(data)
    warnings, usage = built(tmp_path, "a: {kind: binary, compress: best}")
    least = min(len(pack(data)) for pack in PACKERS.values())
    assert (warnings, usage.compression) == ((), chosen)
    assert (usage.rom_bytes, usage.saved_bytes) == (least, len(data) - least)
    header = (tmp_path / "a.h").read_text()
    assert f"#define a_UNPACK cs_{chosen}_unpack\n" in header
    assert f"#define a_UNPACK_VRAM cs_{chosen}vram_unpack\n" in header


def test_parts_take_the_asset_s_format_and_a_record_gets_its_unpacker():
    contents = {"rooms_0": b"\1" * 100, "rooms_1": sample(1, 900)}
    parts = [
        NamedData(f"{name}_part", 255, arrays=[Array("uint8_t", name, [content], True, False)])
        for name, content in contents.items()
    ]
    table = Array(
        Record("t", (("void*", "unpack"), ("void*", "cells"))),
        "rooms",
        [("rooms_UNPACK_VRAM", "rooms_0")],
    )
    asset = Asset("rooms", Path("rooms.tmx"), None, compress="best")
    data = compressed(asset, Converted(NamedData("rooms", 255, arrays=[table], parts=parts))).data
    assert data.arrays[0].rows == [["cs_zx0vram_unpack", "rooms_0"]]
    for part, content in zip(data.parts, contents.values(), strict=True):
        assert b"".join(map(bytes, part.arrays[0].rows)) == PACKERS["zx0"](content)
    assert list(data.macros) == ["rooms_UNPACK", "rooms_UNPACK_VRAM"]


def test_only_the_arrays_that_changed_are_packed_again(tmp_path, monkeypatch):
    asset, packed = Asset("rooms", Path("rooms.tmx"), None, compress="best"), []
    zx0 = PACKERS["zx0"]
    monkeypatch.setitem(PACKERS, "zx0", lambda data: packed.append(data) or zx0(data))

    def pack(store, *contents):
        data = NamedData("rooms", None)
        for number, content in enumerate(contents):
            data.add_bytes(str(number), content)
        return compressed(asset, Converted(data), store)

    store, same, edited = Cache(tmp_path, "1"), b"abc" * 40, b"abd" * 40
    pack(store, same, b"x" * 99)
    packed.clear()
    again = pack(store, same, edited)
    assert packed == [edited]
    assert again == pack(None, same, edited)


def test_the_report_says_what_was_chosen_and_what_it_saved(tmp_path):
    files = {"a.bin": b"\1" * 100, "b.bin": bytes(range(200))}
    assets = "a: {kind: binary, compress: best}\nb: {kind: binary, compress: best}"
    build_game(tmp_path, assets, "void main(void) {}", **files)
    assert cartsmith(["report", str(tmp_path)]) == 0
    page = (tmp_path / "build/report.html").read_text(encoding="utf-8")
    assert "3 bytes of ROM, compressed from 100 with rle, which saves 97" in page
    assert "202 bytes of ROM, stored plain" in page
