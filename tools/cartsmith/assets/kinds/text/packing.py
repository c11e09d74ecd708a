"""Compresses one language's lines, so that the console can unpack them a symbol at a time.

A byte is a *code*. Each code stands for a symbol, and may name another code to follow it, so that a
chain of them spells a common run such as "the ". Unpacking keeps only that one next code. A symbol
that is too rare for a code is left as it is, and rom.py stores it in two bytes.
"""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

# Codes are chosen from about this many symbols, taken from all over the script.
_SAMPLE = 60_000
# A code saves a byte each time that it is used.
_CODE_BYTES = 3
# While they are counted, symbols are numbered below this, and chains from it up.
_FIRST_CHAIN = 256
_RARE = _FIRST_CHAIN - 1
# Stand for chains and for the gap between lines. Like the placeholders' marks, no text has them.
_CHAIN_MARKS, _GAP = 0xD900, "\udbff"


class Code(NamedTuple):
    """`mark` stands for it in a packed line, and `then` is the mark of the code that follows."""

    mark: str
    symbol: str
    then: str | None = None


class Packed(NamedTuple):
    codes: list[Code]
    lines: list[str]


def packed(lines: Sequence[str], required: Collection[str], most_codes: int) -> Packed:
    """Each of the `required` symbols gets a code."""
    whole = _GAP.join(lines)
    step = len(whole) // _SAMPLE + 1
    codes = _chosen(_GAP.join(lines[::step]), required, most_codes, _CODE_BYTES / step)
    for code in codes:
        if code.then:
            whole = whole.replace(code.symbol + code.then, code.mark)
    return Packed(codes, whole.split(_GAP))


def _chosen(sample: str, required: Collection[str], most: int, cost: float) -> list[Code]:
    """Again and again, whichever saves most: a code for a symbol, or one for a common pair."""
    counts = Counter(sample.replace(_GAP, ""))
    symbols = [symbol for symbol, _ in counts.most_common(_RARE)]
    marks = dict(enumerate(symbols))
    numbering = {symbol: number for number, symbol in marks.items()}
    numbers = np.array([numbering.get(each, _RARE) for each in sample], np.int32)
    codes = [Code(symbol, symbol) for symbol in required]
    waiting = [symbol for symbol in reversed(symbols) if symbol not in required]
    while len(codes) < most:
        first, second, count = _best_pair(numbers)
        # Both halves of a pair are at least as common as it is, so they get their codes first.
        while waiting and len(codes) < most and cost < counts[waiting[-1]] >= count:
            codes.append(Code(waiting[-1], waiting.pop()))
        if count <= cost or len(codes) == most:
            break
        chain = _FIRST_CHAIN + len(codes)
        marks[chain] = chr(_CHAIN_MARKS + len(codes))
        codes.append(Code(marks[chain], marks[first], marks[second]))
        numbers = _joined(numbers, first, second, chain)
    # A symbol with a code is quicker to draw, so spare codes go even to those that save nothing.
    return codes + [Code(symbol, symbol) for symbol in waiting[::-1][: most - len(codes)]]


def _best_pair(numbers: np.ndarray) -> tuple[int, int, int]:
    """A symbol, what follows it, and how often."""
    firsts, seconds = numbers[:-1], numbers[1:]
    pairs = (seconds * _FIRST_CHAIN + firsts)[(firsts < _RARE) & (seconds != _RARE)]
    counts = np.bincount(pairs, minlength=1)
    # A chain grows only at its front, and a new one there would block it. So growing is preferred.
    worth = counts.copy()
    worth[_FIRST_CHAIN * _FIRST_CHAIN :] *= 2
    best = int(worth.argmax())
    second, first = divmod(best, _FIRST_CHAIN)
    return first, second, int(counts[best])


def _joined(numbers: np.ndarray, first: int, second: int, chain: int) -> np.ndarray:
    text = numbers.astype("<u2").tobytes().decode("utf-16-le")
    text = text.replace(chr(first) + chr(second), chr(chain))
    return np.frombuffer(text.encode("utf-16-le"), "<u2").astype(np.int32)
