"""A script as its files give it: lines, each with an id and its text in some languages."""

import unicodedata
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple, Protocol

from cartsmith.assets.ids import MAX_IDS, RESERVED_IDS, id_in_c, id_key
from cartsmith.base.errors import Problem
from cartsmith.base.text.yamlfile import shown


class Place(Protocol):
    """A sheet's cell, or a line of a .po file."""

    @property
    def line(self) -> int | None: ...

    def problem(self, cause: str, hint: str | None = None) -> Problem: ...

    def warning(self, cause: str, hint: str | None = None) -> Problem: ...


class FilePlace(NamedTuple):
    file: Path
    line: int | None = None

    def problem(self, cause: str, hint: str | None = None) -> Problem:
        return Problem(cause, self.file, self.line, hint=hint)

    def warning(self, cause: str, hint: str | None = None) -> Problem:
        return Problem.warning(cause, self.file, self.line, hint=hint)


class Translation(NamedTuple):
    """`text` is in NFC, is not empty, and has no spaces around it."""

    text: str
    place: Place

    def problem(self, cause: str, hint: str | None = None) -> Problem:
        return self.place.problem(cause, hint)

    def warning(self, cause: str, hint: str | None = None) -> Problem:
        return self.place.warning(cause, hint)


class Line(NamedTuple):
    """Both mappings are by language. `places` also tells where a missing translation belongs."""

    id: str
    translations: dict[str, Translation]
    places: dict[str, Place]


class Script(NamedTuple):
    """`languages` are those to build, spelled for C. Every line has a text in `fallback`, which is
    the one that they were written in, and need not be among them.
    """

    languages: tuple[str, ...]
    fallback: str
    lines: tuple[Line, ...]
    warnings: tuple[Problem, ...] = ()


def line_of(typed_id: str, texts: dict[str, tuple[str, Place]]) -> Line:
    translations = {
        language: Translation(unicodedata.normalize("NFC", text.strip()), place)
        for language, (text, place) in texts.items()
        if text.strip()
    }
    return Line(typed_id, translations, {language: each[1] for language, each in texts.items()})


def id_problems(ids: Iterable[tuple[str, Place]], hint: str) -> Iterator[Problem]:
    """`hint` says how to give a line an id."""
    seen: dict[str, tuple[str, Place]] = {}
    for typed, place in ids:
        first, first_place = seen.setdefault(id_key(typed), (typed, place))
        if not typed:
            yield place.problem("this text has no id", hint)
        elif id_in_c(typed) in RESERVED_IDS or id_in_c(typed).startswith("LANGUAGE_"):
            cause = f"the id {shown(typed)} is the name of one of the entry's own macros"
            yield place.problem(cause, "write it in lower case")
        elif first_place is not place:
            how = "is used twice" if first == typed else f"is too like {shown(first)}"
            where = getattr(first_place, "place", f"line {first_place.line}")
            yield place.problem(f"the id {shown(typed)} {how}: see {where}", hint)
        elif len(seen) > MAX_IDS:
            yield place.problem(f"there are more lines than the limit of {MAX_IDS:,}", "split them")
            return
