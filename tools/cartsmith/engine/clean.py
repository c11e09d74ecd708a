"""Removes what builds made, and nothing else: a player's .sav lies beside the ROM."""

import shutil
from contextlib import suppress
from pathlib import Path

from cartsmith.project.records import RECORDS_FOLDER, read_record, record_paths, remove_outputs
from cartsmith.project.sources import GENERATED_FOLDER, OBJECTS_FOLDER


def clean(build_dir: Path) -> None:
    """Goes by the records, so it works even when cart.yaml is broken."""
    if not (build_dir / RECORDS_FOLDER).is_dir():
        return
    for path in record_paths(build_dir):
        remove_outputs(build_dir, read_record(path))
    for partial in build_dir.glob(".*.partial"):
        partial.unlink()
    for name in (GENERATED_FOLDER, OBJECTS_FOLDER, RECORDS_FOLDER):
        with suppress(FileNotFoundError):
            shutil.rmtree(build_dir / name)
    if not any(build_dir.iterdir()) and not build_dir.is_symlink():
        build_dir.rmdir()
