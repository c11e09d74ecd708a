"""Moves the compiler's messages from one text to another, by the tokens that they are about."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping

from cartsmith.toolchain.compile.reuse.tokens import NotSafe, Place, places_of

_PLACE = re.compile(r"(\S.*?):(\d+):")
_NOWHERE = ("", 0)


def moved(
    messages: Iterable[str],
    old: bytes,
    new: bytes,
    positions: Mapping[int, int | None] | None = None,
) -> list[str]:
    """`positions` gives the place in `new` of each token of `old`; by default the same one.

    A message about tokens that it maps to None is dropped. Raises NotSafe if a message's new line
    is not certain, as when its old line has been broken in two.
    """
    result: list[str] = []
    moves: dict[Place, set[Place | None]] = defaultdict(set)
    for message in messages:
        if not (found := _PLACE.match(message)):
            result.append(message)
            continue
        if not moves:
            places = places_of(new)
            for at, before in enumerate(places_of(old)):
                to = at if positions is None else positions.get(at, -1)
                moves[before].add(None if to is None else places[to] if to >= 0 else _NOWHERE)
        if len(after := moves[found[1], int(found[2])]) != 1 or _NOWHERE in after:
            raise NotSafe(f"no certain line for: {message}")
        result += [f"{each[0]}:{each[1]}:{message[found.end() :]}" for each in after if each]
    return result
