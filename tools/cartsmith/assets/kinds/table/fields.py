"""Turns a column's cells into the values of one field of the struct."""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from cartsmith.assets.ids import Ids, id_key, spelling
from cartsmith.assets.job import Asset
from cartsmith.assets.kinds.table import cells as meaning
from cartsmith.assets.kinds.table.inference import doubts, inferred_type, slips
from cartsmith.assets.kinds.table.keys import (
    Booleans,
    ColumnType,
    IdsOf,
    Numbers,
    Strings,
    Words,
)
from cartsmith.base.errors import Problem
from cartsmith.base.text.sheet import Cell
from cartsmith.base.text.yamlfile import shown, suggest
from cartsmith.codegen.integers import INTEGERS, smallest_integer
from cartsmith.codegen.names import c_name, c_suffix
from cartsmith.codegen.strings import STRING_TYPE

_MOST_WORDS_SHOWN = 12


@dataclass
class Field:
    """`read` fills in the members that have defaults. A value that is text is a string's."""

    heading: Cell
    cells: Sequence[Cell]
    type: ColumnType
    is_listed: bool
    c_type: str = "uint8_t"
    values: list[int | str] = field(default_factory=list)
    # An enum's constants.
    words: Ids | None = None
    warnings: list[Problem] = field(default_factory=list)

    @staticmethod
    def of(heading: Cell, cells: Sequence[Cell], listed: ColumnType | None) -> "Field":
        found = listed or inferred_type(heading.column.name, cells)
        return Field(heading, cells, found, listed is not None)

    @property
    def name(self) -> str:
        return c_name(self.heading.column.name)

    def read(self, asset: Asset) -> Iterator[Problem]:
        """Gives the errors one by one, so that the caller can stop at the hundredth."""
        match self.type:
            case Numbers(allowed):
                yield from self._read_numbers(allowed)
            case Booleans():
                yield from self._read_booleans()
            case Words(listed):
                yield from self._read_words(asset.name, listed)
            case IdsOf(entry):
                yield from self._read_ids(asset.ids_of(entry))
            case Strings():
                # A font has a letter and its accent as one character.
                self.values = [unicodedata.normalize("NFC", cell.text) for cell in self.cells]
                self.c_type = STRING_TYPE
                if not self.is_listed:
                    self.warnings += doubts(self.heading.column.name, self.cells)

    def _read_numbers(self, allowed: range | None) -> Iterator[Problem]:
        least, most = (allowed[0], allowed[-1]) if allowed else (0, 0)
        for cell in self.cells:
            number = meaning.whole_number(cell.text) if cell.text else 0
            if number is None:
                yield self._no_number(cell)
            elif allowed and number not in allowed:
                yield _out_of_range(cell, allowed)
            elif not smallest_integer(min(least, number), max(most, number)):
                yield cell.problem(f"with {number}, the column needs more than 32 bits")
            else:
                least, most = min(least, number), max(most, number)
                self.values.append(number)
        self.c_type = smallest_integer(least, most) or self.c_type

    def _no_number(self, cell: Cell) -> Problem:
        typed = shown(cell.text)
        if (meant := meaning.number_meant(cell.text)) is not None:
            return cell.problem(f"{typed} is not a number", f"did you mean {meant}?")
        if not meaning.is_numeric(cell.text):
            return cell.problem(f"{typed} is not a number", self._how_to_list("numbers"))
        if meaning.is_ambiguous(cell.text):
            cause, hint = "could be misread as a number", "write it in full, as 1200, -3 or 0x1F"
        else:
            cause, hint = "is not a whole number", "count in smaller steps, and write no unit"
        listing = f"; for text, add `{self.heading.column.name}: string` to `columns`"
        return cell.problem(f"{typed} {cause}", hint if self.is_listed else hint + listing)

    def _read_booleans(self) -> Iterator[Problem]:
        for cell in self.cells:
            answer = meaning.boolean(cell.text) if cell.text else False
            if answer is None:
                nearest = suggest(cell.text, ("true", "false", "yes", "no"))
                hint = f"did you mean '{nearest}'?" if nearest else self._how_to_list("booleans")
                yield cell.problem(f"{shown(cell.text)} is neither true nor false", hint)
            self.values.append(int(bool(answer)))

    def _read_words(self, entry: str, listed: Sequence[str]) -> Iterator[Problem]:
        if not listed:
            yield from (errors := list(self._doubtful_words()))
            if errors:
                return
            # In this order, moving or changing a row renumbers no word.
            found = {id_key(cell.text): cell.text.lower() for cell in self.cells if cell.text}
            listed = [found[key] for key in sorted(found)]
        self.words = Ids(f"{entry}_{c_suffix(self.heading.column.name.upper())}", listed)
        for cell in self._unknown_to(self.words):
            if nearest := suggest(cell.text, listed):
                hint = f"did you mean {shown(nearest)}?"
            else:
                more = ", ..." * (len(listed) > _MOST_WORDS_SHOWN)
                hint = f"`columns` lists {', '.join(listed[:_MOST_WORDS_SHOWN])}{more}"
            yield cell.problem(f"{shown(cell.text)} is not one of this column's words", hint)

    def _doubtful_words(self) -> Iterator[Problem]:
        seen: dict[str, str] = {}
        for cell in (each for each in self.cells if each.text):
            first = seen.setdefault(id_key(cell.text), cell.text)
            if not (self.is_listed or meaning.is_word(cell.text)):
                yield cell.problem(f"{shown(cell.text)} is not a word", self._how_to_list("words"))
            elif spelling(first) != spelling(cell.text):
                cause = f"{shown(cell.text)} and {shown(first)} would have the same constant"
                yield cell.problem(cause, "spell them alike, or rename one")
        for cell, meant in slips([cell for cell in self.cells if meaning.is_word(cell.text)]):
            hint = f"did you mean {shown(meant)}? If not, list the column's words in `columns`"
            yield cell.problem(f"{shown(cell.text)} looks like a typo: no other row has it", hint)

    def _read_ids(self, ids: Ids) -> Iterator[Problem]:
        for cell in self._unknown_to(ids):
            cause = f"{ids.entry} has no id {shown(cell.text)}"
            yield cell.problem(cause, ids.hint(cell.text))

    def _unknown_to(self, ids: Ids) -> Iterator[Cell]:
        """Takes the numbers of the other cells as the values."""
        self.c_type = ids.c_type
        for cell in self.cells:
            number = ids.number(cell.text) if cell.text else ids.none
            if number is None:
                yield cell
            else:
                self.values.append(number)

    def _how_to_list(self, others: str) -> str | None:
        if self.is_listed:
            return None
        name = self.heading.column.name
        return f"this column has {others}; for text, add `{name}: string` or `enum` to `columns`"


def _out_of_range(cell: Cell, allowed: range) -> Problem:
    c_type = next((f" ({name})" for name, held in INTEGERS.items() if held == allowed), "")
    what = cell.text or "an empty cell is 0, which"
    return cell.problem(
        f"{what} is out of the range {allowed[0]} to {allowed[-1]}{c_type}",
        "change it, or widen the column's type in `columns`",
    )
