"""Removes what builds wrote, and nothing else: a player's .sav lies beside the ROM."""

import errno
import os
import re
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from cartsmith.base.errors import CartsmithError, Problem
from cartsmith.base.files import in_use
from cartsmith.base.files.atomic import PARTIAL_NAME
from cartsmith.base.files.paths import name_inside
from cartsmith.engine.state.digests import ABSENT, DIGEST_LENGTH, digest_file
from cartsmith.engine.state.records import (
    LAST_BUILD_FILE,
    RECORDS_FOLDER,
    Record,
    open_record,
    read_record,
    record_paths,
    written_files,
)

# What the link knows about a player's save. It stays for as long as the save does.
SAVE_NOTE = ".sav.note"

_IN_RECORDS_FOLDER = re.compile(rf"\w+\.(record|lock)|{LAST_BUILD_FILE}|{PARTIAL_NAME}")


def clean(build_dir: Path) -> list[Problem]:
    """Goes by the records, so it works even when cart.yaml is broken. Returns any warning."""
    records = build_dir / RECORDS_FOLDER
    try:
        if not records.is_dir():
            return []
        written = written_files(build_dir)
        for folder in filter(Path.is_dir, {file.parent for file in written}):
            written.update(filter(_is_left_over, folder.iterdir()))
        # The records go last, so that a clean that is cut short can be finished.
        own = [file for file in records.iterdir() if _IN_RECORDS_FOLDER.fullmatch(file.name)]
        for file in (*written, *own):
            remove_output(build_dir, file)
        with suppress(OSError):
            records.rmdir()
        if any(build_dir.iterdir()) or build_dir.is_symlink():
            return []
    except OSError as error:
        raise CartsmithError(
            f"cannot remove it: {error.strerror}",
            file=error.filename or build_dir,
            hint=None if error.strerror == in_use.CAUSE else "is the build folder read-only?",
        ) from error
    try:
        build_dir.rmdir()
    except OSError as error:
        why = "it is a mount point" if error.errno == errno.EBUSY else error.strerror
        return [Problem.warning(f"the folder is empty now, but stays: {why}", build_dir)]
    return []


def _is_left_over(file: Path) -> bool:
    if file.name.endswith(SAVE_NOTE):
        return not file.with_suffix("").exists()
    return re.fullmatch(PARTIAL_NAME, file.name) is not None


def remove_unwanted(build_dir: Path, folder: Path, wanted: Collection[Path]) -> None:
    """Removes what steps once wrote under `folder`, and no longer do."""
    names = {os.path.normcase(name_inside(build_dir, file)) for file in wanted}

    def unwanted(record: Record) -> list[str]:
        others = (name for name in record.outputs if os.path.normcase(name) not in names)
        return [name for name in others if (build_dir / name).is_relative_to(folder)]

    for path in record_paths(build_dir):
        if unwanted(read_record(path)):
            with open_record(path) as file:
                outputs = dict(file.before.outputs)
                for name in unwanted(file.before):
                    remove_output(build_dir, build_dir / name, only_if=outputs.pop(name))
                file.replace(Record(outputs=outputs))


def remove_output(build_dir: Path, file: Path, only_if: str = ABSENT) -> None:
    """Also removes the folders that this empties. A file that no longer has the digest `only_if`
    is somebody else's now, and stays.
    """
    if file.is_dir() or (only_if and digest_file(file) != only_if[:DIGEST_LENGTH]):
        return
    with suppress(NotADirectoryError):
        in_use.remove(file)
    with suppress(OSError):
        for folder in file.relative_to(build_dir).parents[:-1]:
            (build_dir / folder).rmdir()
