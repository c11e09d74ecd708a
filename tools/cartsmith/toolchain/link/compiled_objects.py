"""Reads the objects that a build has compiled. One that is as it last was is not parsed again."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from cartsmith.base.errors import CartsmithError
from cartsmith.base.files.stamps import lasting_stamp
from cartsmith.toolchain.compile.facts import Facts, facts_in
from cartsmith.toolchain.objects.object_file import Object, damaged, parse_compiled

# By path: the file's stamp, and what it held. It has the objects of the last link only.
_parsed: dict[str, tuple[int | None, Object, Facts]] = {}


def read_objects(paths: Sequence[Path]) -> tuple[list[Object], list[Facts]]:
    """The caller may change the objects."""
    global _parsed
    read = [_read(path) for path in paths]
    _parsed = dict(zip(map(str, paths), read, strict=True))
    return [each.copy() for _, each, _ in read], [facts for _, _, facts in read]


def read_ahead(paths: Sequence[Path]) -> None:
    """For while a compiler runs. The link sees to any object that is missing or being replaced."""
    for path in paths:
        with suppress(OSError, CartsmithError):
            _parsed[str(path)] = _read(path)


def _read(path: Path) -> tuple[int | None, Object, Facts]:
    stamp, known = lasting_stamp(str(path)), _parsed.get(str(path))
    if known and stamp is not None and known[0] == stamp:
        return known
    data = path.read_bytes()
    try:
        return stamp, parse_compiled(data, path), facts_in(data)
    except (ValueError, TypeError) as error:
        raise damaged(path) from error
