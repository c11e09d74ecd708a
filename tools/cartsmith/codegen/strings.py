"""The texts that a struct's fields point to: UTF-8, each ended by a 0."""

from cartsmith.codegen.data import Array, Value, in_rows

STRING_TYPE = "const char*"


class Strings:
    """Each text is stored once. In C, `arrays` must come before those that point to them."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._labels: dict[str, str] = {}

    def stored(self, value: int | str) -> Value:
        """A number as it is, or the name of a text's array."""
        if isinstance(value, int):
            return value
        return self._labels.setdefault(value, f"{self._name}__string{len(self._labels)}")

    @property
    def arrays(self) -> list[Array]:
        return [
            Array("char", label, in_rows(text.encode() + b"\0"), in_header=False)
            for text, label in self._labels.items()
        ]
