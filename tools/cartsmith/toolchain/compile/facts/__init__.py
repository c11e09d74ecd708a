"""What a compile learns that an object's code cannot tell the link.

The facts travel in the object, as a note `;facts JSON` just before the last one. They are added
after the cache, so a cached or spliced compile has the same as a fresh one. A file without faults
has no line numbers among them, so that a new comment there starts no link.
"""

import json
from dataclasses import dataclass, field

_NOTE, _LAST_NOTE = b"\n;facts ", b"\n;source "


@dataclass(frozen=True)
class Facts:
    """Names are the linker's, and paths count from the project's root."""

    # Other sources that this one includes.
    included: list[str] = field(default_factory=list)
    # The name, address and size of each `__at` variable that has no initialiser.
    fixed: list[tuple[str, int, int]] = field(default_factory=list)
    # The bytes of stack that a function's variables take, where they are many.
    frames: dict[str, int] = field(default_factory=dict)
    # The function, file, line, cause and hint of each call that does not suit its format.
    misprints: list[tuple[str, str, int, str, str]] = field(default_factory=list)
    # What tells the functions of C from its data.
    functions: list[str] = field(default_factory=list)
    # What the code adds to each label of its own. In the object, `a + 4` may look like `b`.
    offsets: dict[str, list[int]] = field(default_factory=dict)
    # If an offset leaves its variable: each use of a variable in turn, with its offset.
    mentions: list[tuple[str, int]] = field(default_factory=list)


def with_facts(object_text: bytes, facts: Facts) -> bytes:
    if not (known := {name: value for name, value in vars(facts).items() if value}):
        return object_text
    head, _, last = object_text.rpartition(_LAST_NOTE)
    return head + _NOTE + json.dumps(known).encode() + _LAST_NOTE + last


def facts_in(object_text: bytes) -> Facts:
    _, found, rest = object_text.rpartition(_NOTE)
    return Facts(**json.loads(rest.partition(b"\n")[0])) if found else Facts()
