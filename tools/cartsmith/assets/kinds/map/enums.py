"""Numbers the values of the enums that properties use."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from cartsmith.base.text.yamlfile import shown, suggest
from cartsmith.gfx.read.tiled.properties import Project, Property

_MOST_FLAGS = 32


class Enums:
    """The project's enums count from 0, as in Tiled. One that it lacks has the words that are in
    `properties`, sorted and counted from 1, which leaves 0 for no word.
    """

    def __init__(self, project: Project, properties: Iterable[Property]) -> None:
        words: dict[str, set[str]] = defaultdict(set)
        for each in properties:
            if each.custom in project.enums or (each.custom and each.type == "string"):
                words[each.custom].add(str(each.value))
        self._numbers: dict[str, dict[str, int]] = {}
        self._flags = set()
        for name, used in sorted(words.items()):
            known = project.enums.get(name)
            if known.is_flags if known else any("," in each for each in used):
                self._flags.add(name)
            own = {word for each in used for word in self._words(name, each)}
            values = known.values if known else sorted(own)
            if name in self._flags:
                numbers = [1 << n for n in range(_MOST_FLAGS)]
            else:
                numbers = [*range(0 if known else 1, len(values) + 1)]
            self._numbers[name] = dict(zip(values, numbers, strict=False))

    def number(self, enum: str, text: str) -> int:
        """Raises ValueError with a cause and a hint."""
        numbers, total = self._numbers[enum], 0
        for word in self._words(enum, text):
            if word not in numbers:
                nearest = suggest(word, numbers)
                hint = f"did you mean {shown(nearest)}?" if nearest else "choose it again in Tiled"
                raise ValueError(f"{shown(word)} is not a value of the enum {enum!r}", hint)
            total |= numbers[word]
        return total

    def constants(self) -> Iterator[tuple[str, str, int]]:
        for enum, numbers in self._numbers.items():
            yield from ((enum, word, number) for word, number in numbers.items())

    def _words(self, enum: str, text: str) -> list[str]:
        words = text.split(",") if enum in self._flags else [text]
        return [word for word in words if word]
