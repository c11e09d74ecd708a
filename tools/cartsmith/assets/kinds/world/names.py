"""A world's rooms by file and by name. No file is opened."""

from collections.abc import Sequence
from pathlib import Path

from cartsmith.assets.ids import RESERVED_IDS, id_in_c, id_key
from cartsmith.assets.job import Asset
from cartsmith.base.errors import CartsmithError, display_path

MAX_ROOMS = 1000


def room_files(asset: Asset) -> Sequence[Path]:
    return asset.files[:-1] if asset.options.has_palette_file else asset.files


def room_names(asset: Asset) -> list[str]:
    """A room is named after its file, without the folder and the suffix."""
    files = room_files(asset)
    if len(files) > MAX_ROOMS:
        cause = f"{asset.name} has {len(files):,} rooms, over the limit of {MAX_ROOMS:,}"
        raise CartsmithError(cause, file=files[MAX_ROOMS], hint="split it into several worlds")
    seen: dict[str, Path] = {}
    for file in files:
        if (other := seen.setdefault(id_key(file.stem), file)) != file:
            cause = f"this room would have the same name as {display_path(other)}"
            raise CartsmithError(cause, file=file, hint="rename one, or leave one out of 'maps'")
        if id_in_c(file.stem) in RESERVED_IDS:
            raise name_is_taken(f"{asset.name}_{file.stem}", file)
    return [file.stem for file in files]


def name_is_taken(symbol: str, file: Path | str) -> CartsmithError:
    cause = f"this room needs the name {symbol}, and that name is taken"
    return CartsmithError(cause, file=file, hint="rename its file")
