"""The bugs that a search has met, each counted once."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace

from cartsmith.emulator.fuzz.probe import Hit
from cartsmith.emulator.recording import Recording


@dataclass(frozen=True)
class Finding:
    """`before` has the other bugs that its recording meets on the way.

    `other_lines` are those of the same function that do the same to the same object.
    """

    hit: Hit
    recording: Recording
    before: Sequence[Hit] = ()
    other_lines: Sequence[int] = ()
    picture: bytes = b""


class Findings:
    def __init__(self) -> None:
        self._found: dict[Hashable, Finding] = {}
        self._objects: dict[Hashable, set[Hashable]] = {}

    def add(self, hit: Hit, recording: Callable[[], Recording]) -> None:
        """Of two ways to one bug, the more harmful is kept, or else the shorter."""
        self._objects.setdefault(hit.identity, set()).update(filter(None, [hit.subject]))
        known = self._found.get(hit.identity)
        if known is None or (hit.harm, hit.frame) < (known.hit.harm, known.hit.frame):
            self._found[hit.identity] = Finding(hit, recording().lasting(hit.frame + 1))

    def __contains__(self, hit: Hit) -> bool:
        return hit.identity in self._found

    def in_order(self) -> list[Finding]:
        """The most harmful first."""
        groups: list[tuple[Finding, set[Hashable], set[int]]] = []
        for finding in sorted(self._found.values(), key=lambda each: each.hit.frame):
            objects = self._objects[finding.hit.identity]
            for _, known, lines in groups:
                if known & objects:
                    known |= objects
                    lines.add(finding.hit.problem.line or 0)
                    break
            else:
                groups.append((finding, {*objects}, set()))
        merged = [replace(first, other_lines=sorted(lines - {0})) for first, _, lines in groups]
        return sorted(merged, key=_by_harm)


def _by_harm(finding: Finding) -> tuple[object, ...]:
    problem = finding.hit.problem
    return finding.hit.harm, str(problem.file), problem.line or 0, str(finding.hit.identity)
