"""The key `compress`: one stage after the converter, for every kind that takes it."""

from dataclasses import replace

from cartsmith.assets.job import Asset
from cartsmith.assets.kind import Converted
from cartsmith.base.errors import CartsmithError, Problem
from cartsmith.codegen.compression import compress_gb, compress_rle
from cartsmith.codegen.data import Array, in_rows

_COMPRESSORS = {"gb": compress_gb, "rle": compress_rle}
# gb_decompress counts in 16 bits, and unpacks everything in one go.
_MOST_FOR_GB = 0xFFFF
_WORK_RAM = 8192


def compressed(asset: Asset, made: Converted) -> Converted:
    """Each array that was compressed gets a macro, ARRAY_SIZE, with its size when unpacked."""
    plain = {array.name: array for array in made.data.arrays if array.compressible}
    sizes = {f"{n}_SIZE": a.length for a in plain.values() for n in (a.name, *a.aliases)}
    arrays = [_packed(asset, a) if a.name in plain else a for a in made.data.arrays]
    data = replace(made.data, arrays=arrays, macros=made.data.macros | sizes)
    saved = made.data.rom_bytes - data.rom_bytes

    warnings = [
        Problem.warning(
            f"{array.name} unpacks to {array.length:,} bytes, "
            f"and a DMG has only {_WORK_RAM:,} of work RAM",
            asset.file,
            hint="`compress: rle` can be unpacked a part at a time",
        )
        for array in plain.values()
        if asset.compress == "gb" and array.length > _WORK_RAM
    ]
    if not plain:
        cause = f"{asset.name} has no data of its own that can be compressed"
        warnings.append(Problem.warning(cause, asset.file, hint="remove 'compress'"))
    elif saved < 0:
        cause = f"`compress: {asset.compress}` makes {asset.name} {-saved:,} bytes larger"
        warnings.append(Problem.warning(cause, asset.file, hint="remove 'compress'"))
    return made._replace(data=data, warnings=[*made.warnings, *warnings], saved_bytes=saved)


def _packed(asset: Asset, array: Array) -> Array:
    if asset.compress == "gb" and array.length > _MOST_FOR_GB:
        raise CartsmithError(
            f"{array.name} has {array.length:,} bytes, and `compress: gb` takes {_MOST_FOR_GB:,}",
            file=asset.file,
            hint="split it, or use `compress: rle`",
        )
    content = bytes(int(value) for row in array.rows for value in row)
    return array._replace(rows=in_rows(_COMPRESSORS[str(asset.compress)](content)))
