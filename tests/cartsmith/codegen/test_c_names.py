import random
import re

import pytest

from cartsmith.codegen.names import LONGEST_NAME, c_name, c_prefix


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("hero", "hero"),
        ("_my--Hero_", "_my__Hero_"),
        ("2 my-hero.v2", "_2_my_hero_v2"),
        ("héroïne", "heroine"),
        ("he\u0301roi\u0308ne", "heroine"),
        ("Straße Øst", "Strasse_Ost"),
        ("勇者", "u52c7u8005"),
        ("か・が", "u304b_u304c"),
        ("", "_"),
    ],
)
def test_names(text, name):
    assert c_name(text) == c_prefix(text) == name


@pytest.mark.parametrize("keyword", ["switch", "default", "double", "else", "true", "_Bool"])
def test_a_keyword_can_start_a_name_but_not_be_one(keyword):
    assert (c_prefix(keyword), c_name(keyword)) == (keyword, f"{keyword}_")


def test_long_names_stay_apart():
    first, second = (c_name("level " * 20 + end) for end in "12")
    assert first != second
    assert first.startswith("level_level_")
    assert c_name("a" * LONGEST_NAME) == "a" * LONGEST_NAME


def test_any_text_gives_a_name_that_stays_as_it_is():
    chance = random.Random(0)
    for _ in range(2000):
        last = chance.choice([0x80, 0x400, 0x3400, 0x110000])
        name = c_name("".join(chr(chance.randrange(last)) for _ in range(chance.randrange(60))))
        assert re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]{0,47}", name)
        assert c_name(name) == name
