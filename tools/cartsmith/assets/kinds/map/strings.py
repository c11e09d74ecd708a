"""The texts that string properties point to: UTF-8, each ended by a 0."""

from cartsmith.codegen.data import Array, in_rows

STRING_TYPE = "const char*"


class Strings:
    """Each text is stored once. In C, `arrays` must come before those that point to them."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._labels: dict[str, str] = {}

    def add(self, text: str) -> str:
        """The name of its array."""
        return self._labels.setdefault(text, f"{self._name}__string{len(self._labels)}")

    @property
    def arrays(self) -> list[Array]:
        return [
            Array("char", label, in_rows(text.encode() + b"\0"), in_header=False)
            for text, label in self._labels.items()
        ]
