"""Puts together the warnings of a spliced file, from the compiles that its functions came from."""

import re
from collections.abc import Collection

from cartsmith.toolchain.compile.c_compiler import Assembly
from cartsmith.toolchain.compile.reuse.functions import unit_of
from cartsmith.toolchain.compile.reuse.messages import moved
from cartsmith.toolchain.compile.reuse.tokens import NotSafe, places_of

# A message with the lines that go on with it.
_MESSAGE = re.compile(r"^(\S.*?):(\d+):(.*(?:\n(?:from| +to) type .*)*)", re.MULTILINE)
# About an unused name. Its place may be an earlier prototype's, and even a draft gets it right.
_UNUSED = " warning 85:"


def gathered_warnings(
    draft: Assembly, last: Assembly, part: Assembly | None, changed: Collection[bytes]
) -> list[str]:
    """`part` has the `changed` functions, and `last` the others. Raises NotSafe if in doubt."""
    kept = unit_of(draft.text).spans.keys() - changed
    old, old_others = _sorted_out(last, kept, draft.text)
    new, new_others = _sorted_out(part, changed, draft.text) if part else ([], [])
    _, others = _sorted_out(draft, (), draft.text)
    # One in an inline function may come from the optimiser, at work on any of its callers.
    if new_others or [each[3] for each in others] != [each[3] for each in old_others]:
        raise NotSafe("a warning outside the functions")
    unused = [each for each in draft.messages if _UNUSED in each]
    return [*(each[0] for each in others), *unused, *old, *new]


def _sorted_out(
    source: Assembly, functions: Collection[bytes], text: bytes
) -> tuple[list[str], list[re.Match[str]]]:
    """Its warnings about these functions, at their lines in `text`; and those about no function."""
    found = [each for each in _MESSAGE.finditer(source.step.output) if _UNUSED not in each[0]]
    if not found:
        return [], []
    spans = unit_of(text).spans
    positions: dict[int, int | None] = {}
    for name, span in unit_of(source.text).spans.items():
        positions |= (
            zip(span, spans[name], strict=True) if name in functions else dict.fromkeys(span)
        )
    places = places_of(source.text)
    lines = {places[at] for at in positions}
    inside = [each[0] for each in found if (each[1], int(each[2])) in lines]
    outside = [each for each in found if (each[1], int(each[2])) not in lines]
    return moved(inside, source.text, text, positions), outside
