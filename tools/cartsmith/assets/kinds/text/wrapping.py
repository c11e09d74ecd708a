"""Breaks a text into lines and pages, by the customs of European and East Asian typesetting."""

import re
from collections.abc import Iterator, Mapping

from cartsmith.assets.kinds.text.markup import (
    LINE_BREAK,
    MAY_BREAK,
    NO_BREAK,
    PAGE_BREAK,
    SOFT_HYPHEN,
    UNSEEN,
)

_SPACES = " \N{IDEOGRAPHIC SPACE}"
_NO_BREAK_SPACES = "\u00a0\u2007\u202f"
# Japanese and Chinese, with their punctuation. Korean has spaces between its words.
_WIDE = "\u2e80-\u2fff\u3001-\u312f\u3190-\u9fff\uf900-\ufaff\uff01-\uff9f\U00020000-\U0003ffff"
_NEVER_FIRST = re.escape(
    "!%),.:;?]}»›’”‥…—―、。〉》」』】〕〗〟〜々ゝゞヽヾ゛゜・ー！％），．：；？］｝～｡｣､･ｰﾞﾟ"  # noqa: RUF001
    "ぁぃぅぇぉっゃゅょゎゕゖァィゥェォッャュョヮヵヶｧｨｩｪｫｯｬｭｮ"
)
_NEVER_LAST = re.escape("([{«‹‘“¿¡〈《「『【〔〖〝（［｛｢")  # noqa: RUF001
_BREAK = re.compile(
    rf"""(?x)
    (?![{_SPACES}{NO_BREAK}{_NO_BREAK_SPACES}])
    (?: (?<=[{_SPACES}])
        # French has a space inside its quotation marks, and before these.
        (?! [!?:;»\u203a%] (?!\w) ) (?<! (?<![\w.,!?…]) [«\u2039] [ ] )
      | (?<=[{MAY_BREAK}{SOFT_HYPHEN}])
      | (?<=[^\W\d][-\u2010\u2013\u2014]) (?=[^\W\d])
      | (?: (?<=[{_WIDE}]) | (?=[{_WIDE}]) )
        (?<![{_NEVER_LAST}{NO_BREAK}{_NO_BREAK_SPACES}{_SPACES}]) (?![{_NEVER_FIRST}])
    )"""
)
_UNSEEN = re.compile(f"[{UNSEEN}]")


class TooWideError(ValueError):
    def __init__(self, word: str, width: int) -> None:
        self.word, self.width = word, width


class Wrapper:
    """`widths` has the pixels of each character and placeholder. A box is `width` by `lines`."""

    def __init__(self, widths: Mapping[str, int], width: int, lines: int) -> None:
        self._widths, self._width, self._lines = widths, width, lines
        self._measured: dict[str, tuple[int, int]] = {}

    def wrapped(self, text: str) -> str:
        """The text with all of its breaks. No page starts or ends with an empty line."""
        pages: list[list[str]] = []
        for section in text.split(PAGE_BREAK):
            page: list[str] = []
            for line in (each for part in section.split(LINE_BREAK) for each in self._filled(part)):
                if len(page) == self._lines:
                    pages.append(page)
                    page = []
                if page or line:
                    page.append(line)
            pages.append(page)
        joined = (LINE_BREAK.join(page).rstrip(LINE_BREAK) for page in pages)
        return _UNSEEN.sub("", PAGE_BREAK.join(filter(None, joined)))

    def _filled(self, paragraph: str) -> Iterator[str]:
        """Each line takes as many words as fit."""
        line, used = "", 0
        for word in _BREAK.split(paragraph.strip(" ")):
            at_the_end, within = self._measured.get(word) or self._measure(word)
            if at_the_end > self._width:
                raise TooWideError(_ended(word), at_the_end)
            if used + at_the_end > self._width:
                yield _ended(line)
                line, used = "", 0
            line += word
            used += within
        yield _ended(line.removesuffix(SOFT_HYPHEN))

    def _measure(self, word: str) -> tuple[int, int]:
        """Its width at the end of a line, and with more after it."""
        width_of = self._widths.__getitem__
        self._measured[word] = sum(map(width_of, _ended(word))), sum(map(width_of, word))
        return self._measured[word]


def _ended(line: str) -> str:
    return line[:-1] + "-" if line.endswith(SOFT_HYPHEN) else line.rstrip(_SPACES)
