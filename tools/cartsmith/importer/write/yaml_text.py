"""Writes YAML as a person would: a value stays on its key's line as long as it fits there."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

WIDTH = 100
MERGE = "<<"

_PLAIN = re.compile(r"(?:[\w./]|-(?=\S))(?:[\w./*+=()$ -]*[\w./*)])?")
# Some other readers of YAML would take these for a number or an answer.
_LOOKS_TYPED = re.compile(r"0\w+|\d*\.\d+|y|n|yes|no|on|off|true|false|null", re.IGNORECASE)


class Hex(int):
    """A number that reads better in hexadecimal."""


class Shared(NamedTuple):
    """Keys that are written where they first come, and after that only named by their anchor."""

    anchor: str
    keys: Mapping[str, object]


class _Anchored(dict[str, object]):
    def __init__(self, shared: Shared) -> None:
        super().__init__(shared.keys)
        self.anchor = shared.anchor


class _Alias(NamedTuple):
    anchor: str


def dump(keys: Mapping[str, object]) -> str:
    return "".join(f"{line}\n" for line in _block(_with_anchors(keys, set()), ""))


def _with_anchors(value: object, written: set[str]) -> object:
    if isinstance(value, Mapping):
        return {key: _with_anchors(each, written) for key, each in value.items()}
    if not isinstance(value, Shared):
        return value
    if value.anchor in written:
        return _Alias(value.anchor)
    written.add(value.anchor)
    return _Anchored(value)


def _block(value: object, indent: str) -> Iterator[str]:
    if isinstance(value, Mapping):
        pairs = [(f"{_inline(key)}:", each) for key, each in value.items()]
    else:
        pairs = [("-", each) for each in value] if isinstance(value, list) else []
    for lead, each in pairs:
        line = f"{indent}{lead} {_inline(each)}"
        # The words of a command stay together, however many they are.
        if (
            (len(line) <= WIDTH and not _is_crowded(each))
            or _is_command(lead, each)
            or not _is_nested(each)
        ):
            yield line
        elif lead == "-":
            first, *rest = _block(each, f"{indent}  ")
            yield from (f"{indent}- {first.lstrip()}", *rest)
        else:
            yield from (f"{indent}{lead} {_anchor(each)}".rstrip(), *_block(each, f"{indent}  "))


def _is_command(lead: str, value: object) -> bool:
    is_words = isinstance(value, list) and all(isinstance(each, str) for each in value)
    return is_words and lead in ("run:", "-")


def _is_nested(value: object) -> bool:
    return isinstance(value, Mapping | list) and bool(value)


def _is_crowded(value: object) -> bool:
    """A list of mappings, or a mapping that sets an anchor."""
    if isinstance(value, Mapping):
        return isinstance(value.get(MERGE), _Anchored)
    return isinstance(value, list) and any(isinstance(each, Mapping) for each in value)


def _anchor(value: object) -> str:
    return f"&{value.anchor} " if isinstance(value, _Anchored) else ""


def _inline(value: object) -> str:
    if isinstance(value, Mapping):
        pairs = ", ".join(f"{_inline(k)}: {_inline(v)}" for k, v in value.items())
        return f"{_anchor(value)}{{{pairs}}}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_inline, value)) + "]"
    if isinstance(value, _Alias):
        return f"*{value.anchor}"
    if value is MERGE:
        return MERGE
    if isinstance(value, Hex):
        return f"0x{value:02X}"
    if isinstance(value, str) and _PLAIN.fullmatch(value) and not _LOOKS_TYPED.fullmatch(value):
        return value
    if isinstance(value, str) and '"' in value and "'" not in value and value.isprintable():
        return f"'{value}'"
    return json.dumps(value, ensure_ascii=isinstance(value, str) and not value.isprintable())
