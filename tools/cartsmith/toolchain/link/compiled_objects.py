"""Reads the objects that a build has compiled. One that is as it last was is not parsed again."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from cartsmith.base.errors import CartsmithError
from cartsmith.toolchain.compile.facts import Facts, facts_in
from cartsmith.toolchain.objects.object_file import Object, parse_compiled

# By the objects' bytes. It holds those of the last link only.
_parsed: dict[bytes, tuple[Object, Facts]] = {}


def read_objects(paths: Sequence[Path]) -> tuple[list[Object], list[Facts]]:
    """The caller may change the objects."""
    global _parsed
    texts = [_read(path) for path in paths]
    _parsed = parsed = {data: _parse(data, path) for data, path in zip(texts, paths, strict=True)}
    return [parsed[data][0].copy() for data in texts], [parsed[data][1] for data in texts]


def read_ahead(paths: Sequence[Path]) -> None:
    """For while a compiler runs. The link sees to any object that is missing or being replaced."""
    for path in paths:
        with suppress(OSError, CartsmithError):
            data = _read(path)
            _parsed[data] = _parse(data, path)


def _read(path: Path) -> bytes:
    with open(path, "rb", buffering=0) as stream:
        return stream.readall()


def _parse(data: bytes, path: Path) -> tuple[Object, Facts]:
    return _parsed.get(data) or (parse_compiled(data, path), facts_in(data))
