"""The manual's links lead somewhere, each page can be reached, and the source cites real pages."""

import re
import subprocess
from pathlib import Path
from urllib.parse import unquote

import pytest

from tests.files import REPOSITORY, write

CITING_FOLDERS = ("tools", "gb", "tests", "bench", "assets")
# This page is in Aseprite's repository.
OTHER_PROJECTS_PAGES = {"docs/ase-file-specs.md"}

FENCE = re.compile(r"^ *(`{3,}|~{3,}).*?^ *\1 *$", re.MULTILINE | re.DOTALL)
CODE_SPAN = re.compile(r"(`+).+?\1")
HEADING = re.compile(r"^#{1,6} +(.+?) *$", re.MULTILINE)
LINK = re.compile(r"\]\(([^)\s]+)[^)]*\)")
URL = re.compile(r"[a-z]+:")
CITATION = re.compile(r"(?<![\w-])docs/[\w/.-]+\.md(?:#[\w-]+)?")


def pages(root):
    return sorted([*root.glob("*.md"), *root.glob("docs/**/*.md")])


def prose(page):
    return FENCE.sub("", page.read_text(encoding="utf-8"))


def anchors(page):
    """As GitHub makes them: lower case, no punctuation, - for a space, and -1 for a repeat."""
    found = []
    for heading in HEADING.findall(prose(page)):
        name = re.sub(r"[^\w -]", "", LINK.sub("", heading).lower()).replace(" ", "-")
        anchor, repeats = name, 0
        while anchor in found:
            repeats += 1
            anchor = f"{name}-{repeats}"
        found.append(anchor)
    return found


def links(page):
    return [link for link in LINK.findall(CODE_SPAN.sub("", prose(page))) if not URL.match(link)]


def follow(link, file):
    """The file that a link in `file` names, and the anchor in it, which may be empty."""
    path, _, anchor = unquote(link).partition("#")
    return (file.parent / path).resolve() if path else file, anchor


def leads_somewhere(link, file):
    target, anchor = follow(link, file)
    return target.exists() and (not anchor or target.suffix != ".md" or anchor in anchors(target))


def broken_links(root):
    return [
        f"{page.relative_to(root).as_posix()}: {link}"
        for page in pages(root)
        for link in links(page)
        if not leads_somewhere(link, page)
    ]


def unreachable_pages(root):
    unseen = {page.resolve(): page.relative_to(root).as_posix() for page in pages(root)}
    waiting = [(root / "README.md").resolve()]
    while waiting:
        page = waiting.pop()
        if unseen.pop(page, None):
            waiting += [follow(link, page)[0] for link in links(page)]
    return list(unseen.values())


def broken_citations(root, names):
    """A source cites a page by its path from the root, where the README is."""
    return [
        f"{name}: {cited}"
        for name in names
        for cited in CITATION.findall((root / name).read_text("utf-8", errors="replace"))
        if cited not in OTHER_PROJECTS_PAGES and not leads_somewhere(cited, root / "README.md")
    ]


def test_every_link_and_anchor_leads_somewhere():
    assert broken_links(REPOSITORY) == []


def test_every_page_can_be_reached_from_the_readme():
    assert unreachable_pages(REPOSITORY) == []


def test_every_page_that_the_source_cites_exists():
    if not (REPOSITORY / ".git").exists():
        pytest.skip("not a clone, so the tracked files are unknown")
    listed = subprocess.check_output(["git", "ls-files", "-z"], cwd=REPOSITORY, encoding="utf-8")
    names = [
        name
        for name in listed.split("\0")
        if ("/" not in name or name.split("/")[0] in CITING_FOLDERS)
        and (REPOSITORY / name).is_file()
    ]
    # The made-up pages below do not exist.
    names = [name for name in names if REPOSITORY / name != Path(__file__)]
    assert "dodo.py" in names
    assert broken_citations(REPOSITORY, names) == []


GUIDE = """\
# The kit: `<cs/a_b.h>`
## Twice
## Twice
```sh
# A comment
[in a fence](gone.md)
```
`[in code](gone.md)` [outside](https://example.org/gone.md) [here](#twice) [up](../README.md)
"""


@pytest.mark.parametrize(
    ("link", "is_broken"),
    [
        ("docs/guide.md", False),
        ("docs", False),
        ("docs/guide.md#the-kit-csa_bh", False),
        ("docs/guide.md#twice-1", False),
        ("docs/gone.md", True),
        ("docs/guide.md#gone", True),
        ("docs/guide.md#twice-2", True),
        ("docs/guide.md#a-comment", True),
        ("#twice", True),
    ],
)
def test_a_broken_link_or_anchor_is_found(tmp_path, link, is_broken):
    write(tmp_path, {"README.md": f"See [the `guide`\nitself]({link}).", "docs/guide.md": GUIDE})
    assert broken_links(tmp_path) == [f"README.md: {link}"] * is_broken


def test_pages_that_only_link_to_each_other_are_found(tmp_path):
    files = {"README.md": "[a](docs/a.md)", "docs/a.md": "[b](b.md#top)", "docs/b.md": "# Top"}
    write(tmp_path, files | {"docs/c.md": "[d](d.md)", "docs/d.md": "[c](c.md)"})
    assert unreachable_pages(tmp_path) == ["docs/c.md", "docs/d.md"]


def test_a_citation_of_a_missing_page_or_anchor_is_found(tmp_path):
    source = "/* See docs/guide.md#twice, docs/guide.md#gone and docs/gone.md. */"
    write(tmp_path, {"docs/guide.md": GUIDE, "a.c": source})
    assert broken_citations(tmp_path, ["a.c"]) == ["a.c: docs/guide.md#gone", "a.c: docs/gone.md"]


def test_the_architecture_gives_each_folder_a_line():
    page = (REPOSITORY / "docs/internals/architecture.md").read_text(encoding="utf-8")
    listed = set(re.findall(r"^\| `([\w/]+)/` \|", page, re.MULTILINE))
    tools = REPOSITORY / "tools"
    folders = {file.parent.relative_to(tools).as_posix() for file in tools.glob("**/__init__.py")}
    names = {name.removeprefix("cartsmith/") for name in folders - {"cartsmith", "minesweeper"}}
    assert names - listed == set()
    places = (REPOSITORY, tools, tools / "cartsmith")
    assert [name for name in listed if not any((each / name).is_dir() for each in places)] == []
