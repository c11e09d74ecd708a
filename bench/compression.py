"""`compress` beside GBDK's gbcompress, on the tiles and maps of the PNGs under some folders."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from cartsmith.codegen.compression.gb_and_rle import compress_gb, compress_rle
from cartsmith.errors import CartsmithError
from cartsmith.gfx import Options, convert, load_picture

COMPRESSORS = {"gb": compress_gb, "rle": compress_rle}


def arrays(folders: list[str]) -> Iterator[bytes]:
    for file in sorted(file for folder in folders for file in Path(folder).rglob("*.png")):
        with suppress(CartsmithError):  # Such as a screenshot, or a sheet of odd size.
            graphics = convert(load_picture(file), Options(kind="map", unique=True))
            yield from (graphics.tile_data, graphics.tilemap, graphics.attrmap)


def size_by_gbcompress(name: str, data: bytes, folder: Path) -> int:
    (folder / "in").write_bytes(data)
    program = Path(os.environ["GBDK_HOME"], "bin", "gbcompress")
    subprocess.run([program, f"--alg={name}", "in", "out"], cwd=folder, check=True)
    return (folder / "out").stat().st_size


def main() -> None:
    if not os.environ.get("GBDK_HOME"):
        print("GBDK_HOME is not set, so there is no gbcompress to compare with")
        return
    distinct = [
        each for each in dict.fromkeys(arrays(sys.argv[1:] or ["assets"])) if len(each) < 1 << 16
    ]
    print(f"{len(distinct):,} arrays, {sum(map(len, distinct)):,} bytes")
    for name, compress in COMPRESSORS.items():
        start = time.perf_counter()
        ours = [len(compress(data)) for data in distinct]
        middle = time.perf_counter()
        with tempfile.TemporaryDirectory() as folder:
            theirs = [size_by_gbcompress(name, data, Path(folder)) for data in distinct]
        ratio = (middle - start) / (time.perf_counter() - middle)
        larger = sum(map(int.__gt__, ours, theirs))
        print(
            f"  {name:4}{sum(ours):,} bytes against {sum(theirs):,}: "
            f"{1 - sum(ours) / sum(theirs):.1%} smaller, {larger} larger, "
            f"in {ratio:.1f} times the time"
        )


if __name__ == "__main__":
    main()
