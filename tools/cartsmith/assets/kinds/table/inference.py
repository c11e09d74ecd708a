"""Finds the type of a column that `columns` does not list.

The cells vote. So a typo among numbers or booleans is a bad cell of that type, and is reported
there: it does not turn the whole column into text.
"""

from collections import Counter
from collections.abc import Iterator, Sequence

from cartsmith.assets.kinds.table.cells import ANSWERS, is_numeric, is_slip, is_word
from cartsmith.assets.kinds.table.keys import Booleans, ColumnType, Numbers, Strings, Words
from cartsmith.base.errors import Problem
from cartsmith.base.text.sheet import Cell
from cartsmith.base.text.yamlfile import shown

# Each rare word is compared with each common one, so this bounds the time.
_MOST_WORDS_COMPARED = 255


def inferred_type(name: str, cells: Sequence[Cell]) -> ColumnType:
    if _is_name(name):
        return Strings()
    texts = [cell.text for cell in cells if cell.text]
    if 2 * sum(map(is_numeric, texts)) >= len(texts):
        return Numbers()
    if _are_booleans([text.lower() for text in texts]):
        return Booleans()
    words = list(filter(_is_plain_word, texts))
    if all(map(is_word, texts)):
        # With capitals they may be names, but names do not come again.
        do_repeat = 4 * len({text.lower() for text in texts}) <= 3 * len(texts)
        return Words() if do_repeat or 2 * len(words) >= len(texts) else Strings()
    # Among a few words that come again and again, other text is a typo.
    is_vocabulary = 2 * len(words) > len(texts) and 2 * len(set(words)) <= len(words)
    return Words() if is_vocabulary else Strings()


def doubts(name: str, cells: Sequence[Cell]) -> Iterator[Problem]:
    """Warnings for a column that became strings, and may be a damaged column of another type."""
    if _is_name(name):
        return
    cure = f"if it is meant, add `{name}: string` to `columns`"
    if number := next((cell for cell in cells if is_numeric(cell.text)), None):
        cause = f"{shown(number.text)} becomes a string, since most of this column is text"
        yield number.warning(cause, cure)
    filled = [cell for cell in cells if cell.text]
    others = [cell for cell in filled if not is_word(cell.text)]
    if not others:
        for cell, meant in slips(cells):
            yield cell.warning(f"{shown(cell.text)} looks like a typo of {shown(meant)}", cure)
    elif 2 * sum(_is_plain_word(cell.text) for cell in filled) > len(filled):
        cause = f"{shown(others[0].text)} is not a word, so this column is strings and no enum"
        yield others[0].warning(cause, cure)


def slips(cells: Sequence[Cell]) -> Iterator[tuple[Cell, str]]:
    """Each word that is used once, and is nearly one that is used more often."""
    uses = Counter(cell.text.lower() for cell in cells if cell.text)
    if len(uses) > _MOST_WORDS_COMPARED:
        return
    common = [word for word, count in uses.most_common() if count > 1]
    for cell in cells:
        word = cell.text.lower()
        if uses[word] == 1 and (meant := next((c for c in common if is_slip(word, c)), None)):
            yield cell, meant


def _is_name(column: str) -> bool:
    return column.rpartition("_")[2] == "name"


def _is_plain_word(text: str) -> bool:
    return is_word(text) and text.islower()


def _are_booleans(texts: Sequence[str]) -> bool:
    if set(texts) <= {"y", "n"} or set(texts) == {"x"}:
        return True
    if all(is_slip(text, "true") or is_slip(text, "false") for text in texts):
        return True
    return 2 * sum(text in ANSWERS for text in texts) >= len(texts)
