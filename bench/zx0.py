"""ZX0's packer beside the other formats, and the bytes and cycles of the kit's unpackers.

`python -m bench.zx0 PROGRAM` also compares it with a packer that takes `-f INPUT OUTPUT`, as the
reference one and PyPI's do.
"""

import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from cartsmith.assets.kind import Targets, kind_of
from cartsmith.assets.manifest import load_manifest
from cartsmith.codegen.compression import PACKERS
from cartsmith.project import build
from cartsmith.rom import read_map
from cartsmith.testing import boot

ASSETS = Path(__file__).parent.parent / "assets/assets.yaml"
# 360 tiles, their map and their attributes.
FULL_SCREEN, MOST = 5760 + 2 * 360, 65_535
CART = "name: game\nsources: [main.c]\n"
MAIN = """
#include <gb/gb.h>
#include <cartsmith/unpack.h>
uint8_t packed[3200], buffer[3200];
const cs_unpacker_t unpacker = UNPACKER;
void main(void) { for (;;) wait_vbl_done(); }
"""


def minesweeper_arrays() -> dict[str, bytes]:
    """Those that the game stores packed."""
    return {
        array.name: bytes(value for row in array.rows for value in row if isinstance(value, int))
        for job in load_manifest(ASSETS)
        if job.assets[0].compress
        for made in kind_of(job).convert(job, Targets(dmg=True, cgb=True))
        for array in made.data.arrays
        if array.compressible
    }


def hard_cases(size: int) -> dict[str, bytes]:
    chance = random.Random(1)
    return {
        "zeros": bytes(size),
        "noise": chance.randbytes(size),
        "two values at random": bytes(chance.choices(b"\0\1", k=size)),
        "zeros, and a tenth noise": bytes(
            b * (chance.random() < 0.1) for b in chance.randbytes(size)
        ),
        "ever longer runs": b"".join(bytes(n) + b"\1" for n in range(400))[:size],
    }


def by_us(data: bytes) -> tuple[int, float]:
    """The packed size, and the seconds of CPU."""
    start = time.process_time()
    return len(PACKERS["zx0"](data)), time.process_time() - start


def by_program(program: str, data: bytes, folder: Path) -> tuple[int, float]:
    (folder / "in").write_bytes(data)
    start = os.times().children_user
    subprocess.run([program, "-f", folder / "in", folder / "out"], check=True, capture_output=True)
    return (folder / "out").stat().st_size, os.times().children_user - start


def show_packers(arrays: dict[str, bytes]) -> None:
    sizes = {name: sum(map(len, map(pack, arrays.values()))) for name, pack in PACKERS.items()}
    print(f"Minesweeper's {len(arrays)} arrays, {sum(map(len, arrays.values())):,} bytes: {sizes}")
    print(f"  zx0 is {1 - sizes['zx0'] / sizes['gb']:.1%} smaller than gb")
    print(f"seconds for {FULL_SCREEN:,} bytes, and for {MOST:,}")
    largest = hard_cases(MOST)
    for name, data in hard_cases(FULL_SCREEN).items():
        print(f"  {name:26}{by_us(data)[1]:6.2f}{by_us(largest[name])[1]:6.1f}")


def show_peer(program: str, arrays: dict[str, bytes], folder: Path) -> None:
    print(f"bytes and seconds: ours, and those of {program}")
    for name, data in arrays.items():
        both = by_us(data), by_program(program, data, folder)
        figures = "".join(f"{size:7,}{seconds:7.2f}" for size, seconds in both)
        print(f"  {name:22}{len(data):6,}{figures}")


def rom_with(unpacker: str, folder: Path) -> tuple[Path, int]:
    """The ROM, and how many of its bytes are used."""
    (folder / "cart.yaml").write_text(CART)
    (folder / "main.c").write_text(MAIN.replace("UNPACKER", unpacker))
    [rom] = build(folder).roms.values()
    return rom, read_map(rom.with_suffix(".map")).regions[0].used


def show_unpackers(tiles: bytes, folder: Path) -> None:
    print(
        f"bytes of ROM; M-cycles a byte on the title's {len(tiles):,} of tiles, screen on and off"
    )
    _, without = rom_with("0", folder)
    for name, pack in PACKERS.items():
        for function in (f"cs_{name}_unpack", f"cs_{name}vram_unpack"):
            rom, used = rom_with(function, folder)
            with boot(rom, "dmg") as console:
                console.tick(10)
                console.write("packed", pack(tiles))
                to = 0x8000 if "vram" in function else console.address("buffer")
                on = console.call(function, de=console.address("packed"), bc=to).cycles
                console.call("display_off")
                off = console.call(function, de=console.address("packed"), bc=to).cycles
            print(f"  {function:22}{used - without:4}{on / len(tiles):6.1f}{off / len(tiles):6.1f}")


def main() -> None:
    arrays = minesweeper_arrays()
    show_packers(arrays)
    with tempfile.TemporaryDirectory() as folder:
        for program in sys.argv[1:]:
            show_peer(program, arrays, Path(folder))
        show_unpackers(arrays["title_tiles"], Path(folder))


if __name__ == "__main__":
    main()
