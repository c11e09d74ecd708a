"""The ids by which other entries name a table's rows, a text's lines or a world's rooms."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cached_property

from cartsmith.base.text.yamlfile import shown, suggest
from cartsmith.codegen.data import NamedData
from cartsmith.codegen.integers import index_type
from cartsmith.codegen.names import c_suffix

MAX_IDS = 0xFFFF
# Every entry with ids has these macros, so no id may be spelled like them.
RESERVED_IDS = ("COUNT", "NONE")


def id_in_c(typed: str) -> str:
    """What follows NAME_ in the id's macro."""
    return c_suffix(typed.strip())


def id_key(typed: str) -> str:
    """No two ids of an entry may have the same key: spreadsheets add capitals unasked."""
    return id_in_c(typed.casefold())


def spelling(word: str) -> str:
    """The same for two ways to type a word, but not for A+ and A-, which C spells alike."""
    return re.sub(r"[-\s]", "_", unicodedata.normalize("NFKC", word).casefold())


class Ids:
    """`names` are as they were typed, in the order of their numbers."""

    def __init__(self, entry: str, names: Sequence[str]) -> None:
        self.entry, self.names = entry, names
        self.c_type, self.none = index_type(len(names))

    def number(self, typed: str) -> int | None:
        return self._numbers.get(spelling(typed.strip()))

    def hint(self, typed: str) -> str:
        """For an id that is not among these."""
        if nearest := suggest(typed, self.names):
            return f"did you mean {shown(nearest)}?"
        return f"add it to {self.entry}, or leave this empty for {self.entry}_NONE"

    def define(self, data: NamedData) -> None:
        data.define(COUNT=len(self.names), NONE=self.none)
        data.macros.update({f"{data.name}_{id_in_c(n)}": at for at, n in enumerate(self.names)})

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {spelling(name): number for number, name in enumerate(self.names)}
