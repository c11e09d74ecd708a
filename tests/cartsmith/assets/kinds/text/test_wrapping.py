"""Where lines and pages break. Here every character is one pixel wide."""

import random
import re
from collections import defaultdict

import pytest

from cartsmith.assets.kinds.text.markup import UNSEEN, marked
from cartsmith.assets.kinds.text.wrapping import TooWideError, Wrapper


def wrapped(text, width, lines=9):
    widths = defaultdict(lambda: 1, dict.fromkeys(UNSEEN, 0))
    return Wrapper(widths, width, lines).wrapped(marked(text, {}))


@pytest.mark.parametrize(
    ("text", "width", "lines"),
    [
        ("one two three", 7, "one two|three"),
        ("one   two  x", 6, "one|two  x"),
        ("one \n two\\nthree", 20, "one|two|three"),
        ("one\ttwo\u2028three\ufeff", 20, "one two|three"),
        (r"{{a}} \\n \o/", 20, r"{a} \n \o/"),
        ("a Mr.\u00a0Bee", 7, "a|Mr.\u00a0Bee"),
        ("Eh oui ! Non ?", 7, "Eh|oui !|Non ?"),
        ("dit : « non » ; bon", 9, "dit :|« non » ;|bon"),
        ("er »Hallo!« sagte", 8, "er|»Hallo!«|sagte"),
        ("well-known -12 3-4", 6, "well-|known|-12|3-4"),
        ("Bahn\u00adhofs\u00aduhr", 9, "Bahnhofs-|uhr"),
        ("Bahn\u00adhof", 7, "Bahnhof"),
        ("abc\u200bdef", 4, "abc|def"),
        ("今日はいい天気", 3, "今日は|いい天|気"),
        ("今日は。いい", 3, "今日|は。い|い"),
        ("あれ「勇者」だ", 3, "あれ|「勇|者」だ"),
        ("あいちょっと", 4, "あい|ちょっと"),
        ("体力はHP100だ", 6, "体力は|HP100だ"),
        ("あ勇\u2060者", 2, "あ|勇者"),
        ("안녕 용사님", 4, "안녕|용사님"),
    ],
)
def test_lines_break_by_each_languages_customs(text, width, lines):
    assert wrapped(text, width) == lines.replace("|", "\n")


@pytest.mark.parametrize(
    ("text", "pages"),
    [
        ("a b c d", "a|b|c/d"),
        ("a b c", "a|b|c"),
        (r"a\pb", "a/b"),
        (r"\pa\n\p\p\nb\p", "a/b"),
        (r"a b c\pd", "a|b|c/d"),
        ("a\n\nb", "a||b"),
        ("a b\n\n\nc", "a|b/c"),
    ],
)
def test_no_page_is_empty_or_starts_with_an_empty_line(text, pages):
    assert wrapped(text, 1, 3) == pages.replace("|", "\n").replace("/", "\f")


def test_random_text_keeps_its_letters_and_stays_in_the_box():
    chance, fitted = random.Random(1), 0
    for _ in range(2000):
        text = "".join(chance.choices(f"aab   \n\f!«»。「字字\u00a0\u3000{UNSEEN}", k=30))
        width, lines = chance.randint(3, 12), chance.randint(1, 3)
        try:
            result = wrapped(text, width, lines)
        except TooWideError:
            continue
        fitted += 1
        assert re.sub(r"[\s-]", "", result) == re.sub(rf"[\s{UNSEEN}]", "", text)
        assert max(map(len, re.split("[\n\f]", result))) <= width
        assert max(page.count("\n") for page in result.split("\f")) < lines
    assert fitted > 1000
