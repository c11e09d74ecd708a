import contextlib
import subprocess
import sys

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from cartsmith.base.text import yamlfile, yamltree
from cartsmith.errors import CartsmithError


@pytest.fixture(params=["CBaseLoader", "BaseLoader"])
def saved(request, tmp_path, monkeypatch):
    """Saves text as a file. Each test runs with and without PyYAML's optional C parser."""
    if not hasattr(yaml, request.param):
        pytest.skip("PyYAML was built without libyaml")
    monkeypatch.setattr(yamltree, "_LOADER", getattr(yaml, request.param))

    def save(text):
        path = tmp_path / "game.yaml"
        path.write_bytes(text.encode())
        return path

    return save


def read_game(path):
    with yamlfile.read(path) as root:
        top = root.fields("title", "ram_size", "battery", "mapper", "sources")
        return (
            top["title"].text(),
            top["ram_size"].integer(0, 128, default=0),
            top["battery"].boolean(default=False),
            top["mapper"].choice(["none", "MBC5"], default="none"),
            [item.text() for item in top["sources"].items(required=False)],
        )


def problems(path, reader=read_game):
    with pytest.raises(CartsmithError) as caught:
        reader(path)
    assert {problem.file for problem in caught.value.problems} == {path}
    return [(problem.line, problem.cause, problem.hint) for problem in caught.value.problems]


@pytest.mark.parametrize(
    "text",
    [
        "title: A\nram_size: 10\nbattery: true\nmapper: MBC5\nsources: [src]",
        "TITLE: A  \nRam-Size: '10'\nBattery: Yes\t\nmapper: mbc5\nsources: src\n",
        "---\ntitle: A\n\t\n\t# note\nram size: 010\nbattery: 'ON'\nmapper: MBC5\nsources:\n- src",
        "title:\xa0A\nram_size: 10\nbattery: true\nmapper: MBC5\nsources:\n\xa0\xa0-\xa0src",
        "{title: A, ram_size: 0x0A, battery: on, mapper: MBC5, sources: [src,],}\n---\n",
        "<<: {title: B, ram_size: $0a}\ntitle: A\nbattery: true\nmapper: MBC5\nsources: [src]",
    ],
)
def test_ways_of_typing_give_the_same_values(saved, text):
    assert read_game(saved(text)) == ("A", 10, True, "MBC5", ["src"])


@pytest.mark.parametrize("title", ["No", "1.10", "010", "null", "~", "1:30", "2024-01-02", "1e3"])
def test_text_stays_text(saved, title):
    assert read_game(saved(f"title: {title}")) == (title, 0, False, "none", [])


def test_all_problems_come_in_one_run_in_line_order(saved):
    text = "mapper: MBC6\nsources:\n\t- a\nbatery: maybe\nram_size: 129\nMapper: none\nzzz: 1\n"
    assert problems(saved(text)) == [
        (1, "'title' is missing", None),
        (1, "'mapper' must be one of none, MBC5, not 'MBC6'", "did you mean 'MBC5'?"),
        (3, "a tab indents this line", "YAML is indented with spaces"),
        (4, "unknown key 'batery'", "did you mean 'battery'?"),
        (4, "'batery' must be true or false, not 'maybe'", None),
        (5, "'ram_size' must be a whole number from 0 to 128, not '129'", None),
        (6, "the key 'Mapper' is repeated", "line 1 has it too"),
        (7, "unknown key 'zzz'", "use title, ram_size, battery, mapper, sources"),
    ]


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("", 1, "'title' is missing"),
        ("```yaml\ntitle: A\n```", 1, "Markdown"),
        ("titel: A", 1, "did you mean 'title'?"),
        ("{title:A}", 1, "space after the colon"),
        ("title:A", 1, "each colon needs a space"),
        ("- title: A", 1, "not a list"),
        ("title: #1", 1, "starts with # needs quotes"),
        ("title: {{ x }}", 1, "single quotes"),
        ("title: %s", 1, "single quotes"),
        ("title: */", 1, "single quotes"),
        ("title: *star", 1, "single quotes"),
        ("title: !Boom now", 1, "tags are not supported"),
        ("# Zoë\ntitle: Level #1", 2, "starts a comment"),
        ('title: A\nsources: ["C:\\games"]', 2, "backslash"),
        ("title: 'A\nbattery: no\nram_size: 1", 1, "closing quote"),
        ("title: A\nsources: [a, b\nbattery: no", 2, "closing bracket"),
        ("title: A\nbattery no\nram_size: 1", 2, "colon"),
        ("title: A\nsources: {a: b}", 2, "start each item"),
        ("title: A\n---\ntitle: B", 3, "second document"),
        ("title: A\nram_size: 1.5", 2, "whole number"),
        ("title: A\nram_size: " + "9" * 5000, 2, "9...'"),
        ("title: A\nsources: &a [*a]", 2, "no complete &a"),
        ('title: "\\UFFFFFFFF"', 1, "not valid YAML"),
        ('title: "\\uD800"', 1, "not valid YAML"),
    ],
)
def test_one_slip_is_one_problem(saved, text, line, words):
    [(found_line, cause, hint)] = problems(saved(text))
    assert found_line == line
    assert words in f"{cause} {hint}"


def test_plain_data_for_templates(saved):
    text = "Name: No\nv: 1.10\nn: [010, -3, 0x1F, '7']\nyes: [true, False, ~]\n1: &a {x: }\n2: *a"
    data = yamlfile.read_data(saved(text))
    assert data == {
        "Name": "No",
        "v": 1.1,
        "n": [10, -3, 31, "7"],
        "yes": [True, False, None],
        "1": {"x": None},
        "2": {"x": None},
    }
    assert (f"{data['v']}", f"{data['Name']}", bool(data["Name"])) == ("1.10", "No", False)


@pytest.mark.parametrize("width", [2, 3, 4, 8])
def test_a_tab_among_spaces_hides_no_other_problem(saved, width):
    text = f"sources:\n{' ' * width}- a\n\t- b\ntitle: A\nzzz: 1\n"
    assert [cause for _, cause, _ in problems(saved(text))] == [
        "a tab indents this line",
        "unknown key 'zzz'",
    ]


def test_a_tab_inside_a_block_of_text_is_kept(saved):
    assert yamlfile.read_data(saved("code: |\n  a\n  \tb\n")) == {"code": "a\n\tb\n"}


def test_nesting_is_limited_also_through_aliases(saved):
    deepest = "[" * yamltree.MAX_DEPTH + "]" * yamltree.MAX_DEPTH
    assert str(yamlfile.read_data(saved(deepest))) == deepest
    for text in (f"[{deepest}]", f"[&a {deepest[1:-1]}, [*a]]"):
        assert "32 levels of nesting" in problems(saved(text), yamlfile.read_data)[0][1]


def test_a_flood_of_problems_is_cut_short(saved):
    found = problems(saved("".join(f"key{n}: 1\n" for n in range(500))))
    assert len(found) == yamlfile.MAX_PROBLEMS + 1
    assert found[-1][1] == "stopped after 100 problems"


def doubling(first):
    return f"a0: &a0 {first}\n" + "".join(
        f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 10)}]\n" for n in range(12)
    )


UNDER_A_MEMORY_CAP = """
import resource, sys, pathlib
resource.setrlimit(resource.RLIMIT_AS, (128 << 20, 128 << 20))
resource.setrlimit(resource.RLIMIT_CPU, (10, 10))
from cartsmith.base import errors
from cartsmith.base.text import yamlfile
sys.exit(errors.run_command(lambda: yamlfile.read_data(pathlib.Path(sys.argv[1]))))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's address-space limit")
@pytest.mark.parametrize(
    ("text", "limit"),
    [
        pytest.param(doubling("x"), "200,000 values", id="aliases"),
        pytest.param(doubling("x" * 500_000), "4,194,304 bytes of text", id="long aliases"),
        pytest.param("[" * 1_000_000, "32 levels", id="brackets"),
        pytest.param("- " * 500_000, "32 levels", id="dashes"),
        pytest.param("#" * 2_000_000, "1,048,576 bytes", id="size"),
    ],
)
def test_limits_refuse_under_a_memory_cap(tmp_path, text, limit):
    path = tmp_path / "huge.yaml"
    path.write_text(text)
    command = [sys.executable, "-c", UNDER_A_MEMORY_CAP, path]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 1
    assert f"over the limit of {limit}" in result.stderr


PIECES = [*"[]{},:-?#&*!|>%'\"\\\t\n ", "title: ", "\n  ", "<<: ", "&a ", "*a", "1", "é", "---\n"]


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(pieces=st.lists(st.sampled_from(PIECES), max_size=16))
def test_only_our_own_error_comes_out(tmp_path_factory, pieces):
    path = tmp_path_factory.getbasetemp() / "fuzz.yaml"
    path.write_bytes("".join(pieces).encode())
    for reader in (read_game, yamlfile.read_data):
        with contextlib.suppress(CartsmithError):
            reader(path)


def test_a_code_pages_letter_counts_only_outside_a_comment(saved):
    path = saved("")
    path.write_bytes("# Zoë\u2019s game\u2026\r\na: 1  # café\r\nb: '#'\r\n".encode("cp1252"))
    assert yamlfile.read_data(path) == {"a": 1, "b": "#"}
    path.write_bytes("# é\na: '# Zoë'\n".encode("cp1252"))
    with pytest.raises(CartsmithError, match=":2: a character here is damaged, or is not UTF-8"):
        yamlfile.read_data(path)
