"""The formats that an asset can be packed in. The kit's NAME.s and NAMEvram.s unpack each."""

from collections.abc import Callable

from cartsmith.codegen.compression.gb_and_rle import compress_gb, compress_rle
from cartsmith.codegen.compression.zx0 import compress_zx0


def store_plain(data: bytes) -> bytes:
    """The number of bytes as a word, which an unpacker needs, and then the bytes as they are."""
    return len(data).to_bytes(2, "little") + data


# From the quickest to unpack to the slowest.
PACKERS: dict[str, Callable[[bytes], bytes]] = {
    "plain": store_plain,
    "rle": compress_rle,
    "gb": compress_gb,
    "zx0": compress_zx0,
}
