"""The schemas accept what the readers accept, and reach the editor."""

import json
import re
from functools import cache

import pytest
import yaml
from jsonschema import Draft7Validator

from cartsmith.assets import load_manifest
from cartsmith.assets.kind import kinds
from cartsmith.base.text.yamlfile import Node
from cartsmith.cli import main
from cartsmith.engine.running import builder
from cartsmith.engine.state import last_build
from cartsmith.errors import CartsmithError
from cartsmith.project import build
from cartsmith.project.cart import load_cart
from cartsmith.project.schemas import SCHEMA_FILES, schema_text
from cartsmith.project.steps import schemas as schemas_step
from tests.cartsmith.project.tiny import draw, make_tiny, replace
from tests.files import REPOSITORY, write

GAME = "name: game\nsources: src\n"
EVERY_MAPPING = """\
name: game
sources: [{path: src}]
profiles: {debug: {defines: A}}
templates: [{template: a.c.j2}]
rules: [{run: [a], outputs: b}]
host: {sources: [{path: src}]}
variants: {german: {title: SPIEL}}
"""


@cache
def schema(name):
    return json.loads(schema_text(name))


def complaints(name, text):
    data = json.loads(json.dumps(yaml.safe_load(text)))
    return [error.message for error in Draft7Validator(schema(name)).iter_errors(data)]


def read(root, name, text):
    write(root, {f"{name}.yaml": text, "src/main.c": "", "a.c.j2": "", "a.png": "", "b.png": ""})
    return load_cart(root) if name == "cart" else load_manifest(root / "assets.yaml")


def objects_in(value):
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    for each in value if isinstance(value, list) else ():
        yield from objects_in(each)


def key_sets(value):
    closed = (each for each in objects_in(value) if each.get("additionalProperties") is False)
    return {frozenset(each["properties"]) for each in closed}


def schema_named_by(file):
    comment = re.match(r"# yaml-language-server: \$schema=(.+)\n", file.read_text("utf-8"))
    return (file.parent / comment[1]).resolve()


@pytest.mark.parametrize("name", SCHEMA_FILES)
def test_it_is_draft_7_and_explains_every_key(name, capsys):
    assert main(["schema", name]) == 0
    printed = json.loads(capsys.readouterr().out)
    Draft7Validator.check_schema(printed)
    assert len(printed["definitions"]) > 30
    for label, key in printed["definitions"].items():
        assert re.fullmatch(r".{10,100}\.", key["description"]), label
        validator = Draft7Validator({"definitions": printed["definitions"], **key})
        assert "default" not in key or validator.is_valid(key["default"]), label


def test_it_has_the_keys_that_cart_yamls_reader_asks_for(tmp_path, monkeypatch):
    asked, fields = set(), Node.fields
    monkeypatch.setattr(
        Node, "fields", lambda node, *keys: asked.add(frozenset(keys)) or fields(node, *keys)
    )
    read(tmp_path, "cart", EVERY_MAPPING)
    assert asked == key_sets(schema("cart"))


def test_an_editor_is_offered_the_usual_spellings():
    def offered(key):
        label = schema("cart")["properties"][key]["$ref"].rpartition("/")[2]
        return schema("cart")["definitions"][label]["anyOf"][0]["enum"]

    assert offered("region") == ["japan", "overseas"]
    assert offered("battery") == [True, False]


@pytest.mark.parametrize("kind", kinds())
def test_a_kind_has_the_keys_that_its_reader_takes(tmp_path, kind):
    for key in {key for keys in key_sets(schema("assets")) for key in keys} - {"kind"}:
        text = f"a: {{kind: {kind}, {key}: {{}}, bank: -1}}"
        with pytest.raises(CartsmithError) as caught:
            read(tmp_path, "assets", text)
        is_unknown = any(
            each.startswith(f"'{key}' does not match") for each in complaints("assets", text)
        )
        assert is_unknown == (f"'{key}' is for" in str(caught.value)), key


def test_every_file_in_the_repository_is_valid():
    places = [REPOSITORY / folder for folder in ("gb", "assets", "tools", "tests")]
    files = [f for place in places for name in SCHEMA_FILES for f in place.rglob(f"{name}.yaml")]
    assert len(files) > 10
    for file in files:
        assert complaints(file.stem, file.read_text("utf-8")) == [], file


def test_the_manuals_examples_are_valid():
    cart_keys, checked = {*schema("cart")["properties"]}, []
    for page in (REPOSITORY / "README.md", *REPOSITORY.glob("docs/**/*.md")):
        for text in re.findall(r"```yaml\n(.*?)```", page.read_text("utf-8"), re.DOTALL):
            data = yaml.safe_load(text) or {}
            entries = {k: v for k, v in data.items() if isinstance(v, dict) and "kind" in v}
            settings = {k: v for k, v in data.items() if k not in entries}
            if entries:
                checked.append("assets")
                assert complaints("assets", yaml.dump(entries)) == [], page
            if cart_keys & {*settings}:
                checked.append("cart")
                assert complaints("cart", yaml.dump(yaml.safe_load(GAME) | settings)) == [], page
    assert min(map(checked.count, SCHEMA_FILES)) > 5


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("cart", EVERY_MAPPING),
        ("cart", "Name: 1942\nSOURCES: [src]\nCartridge-Type: $1B\nram: 0x08\ntitle: No"),
        ("cart", GAME + "mapper: mbc5\nram: '8'\nbattery: Yes\nsgb: off\nversion: 0b11"),
        ("cart", GAME + "targets: CGB\nlicensee: 01\nversion: 1.0\ntoolchain: GBDK 4.5"),
        ("cart", GAME + "defines:\nflags:\nrules:\nprofiles: {debug: }\nvariants: {a: }"),
        ("cart", GAME + "defines: {A: , B: 2, C: true}\nreserve: {2: $100}\nsilence: main"),
        ("cart", GAME + "defines: [A, B=2]\naliases: {A.h: <gb/gb.h>}\nflags: -a -b"),
        ("cart", GAME + "rules: [&a {run: a, outputs: b}, {<<: *a, outputs: c}]"),
        ("assets", ""),
        ("assets", "a: &a {kind: Map, max-tiles: $10, bank: Auto}\nb: {<<: *a, unique: no}"),
        ("assets", "a: {Kind: sprites, frame: [8, 8], pivot: 4x4, sprite_size: 8X16, bank: 255}"),
        ("assets", "a: {kind: map, quantize: colour, object_types: bat, palettes: [fff, 000]}"),
        ("assets", "a: {kind: font, characters: 123, palettes: [[fff, none], [000]]}"),
        ("assets", "a: {kind: sound, notes: c4, channels: [1, Noise]}"),
    ],
)
def test_what_the_reader_accepts_is_valid(tmp_path, name, text):
    read(tmp_path, name, text)
    assert complaints(name, text) == []


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("cart", "sources: src"),
        ("cart", "name: game\nsources: [{path: src, flag: -a}]"),
        ("cart", "name: game\nsources: {path: src}"),
        *(
            ("cart", GAME + line)
            for line in (
                *("batery: true", "mapper: MBC9", "Mapper: MBC55", "targets: gba", "sgb: maybe"),
                *("targets: [dual, gba]", "version: 256", "version: one", "title: [a]", "sgb:"),
                *("profiles: {debg: }", "profiles: {debug: {flag: a}}", "reserve: {2: much}"),
                *("rules: [{run: a}]", "rules: [{run: a, outputs: b, input: c}]", "rules: a"),
                *("templates: [{template: a.c.j2, date: b}]", "host: {sources: src, flag: a}"),
                *("variants: {a: {variants: }}", "variants: {a: {regoin: japan}}"),
            )
        ),
        *(
            ("assets", f"a: {{{keys}}}")
            for keys in (
                *("file: a.png", "kind: mop", "kind: map, frame: 8x8", "kind: map, bank: atuo"),
                *("kind: tiles, bpp: 3", "kind: sprites, sprite_size: 16x16"),
                *("kind: sgb_border, compress: zip", "kind: sound, notes: c4, channels: [5]"),
            )
        ),
    ],
)
def test_a_slip_is_flagged(tmp_path, name, text):
    with pytest.raises(CartsmithError):
        read(tmp_path, name, text)
    assert complaints(name, text)


@pytest.mark.parametrize("template", ["meadow", "platformer", "adventure", "assembly"])
def test_a_new_game_finds_its_schemas_before_any_build(tmp_path, template):
    assert main(["new", str(tmp_path), "--template", template]) == 0
    for file in (tmp_path / "cart.yaml", tmp_path / "assets/assets.yaml"):
        assert schema_named_by(file).read_text() == schema_text(file.stem)


def test_an_imported_game_finds_them_after_its_first_build(tmp_path):
    script = "png2asset a.png -map -noflip -o a.c\nlcc -o game.gb main.c a.c\n"
    write(tmp_path, {"build.sh": script, "main.c": '#include "a.h"\nvoid main(void) {}\n'})
    draw(tmp_path / "a.png", [(0, 0)])
    assert main(["import", str(tmp_path)]) == 0
    build(tmp_path)
    for file in (tmp_path / "cart.yaml", tmp_path / "assets.yaml"):
        assert schema_named_by(file).read_text() == schema_text(file.stem)
        assert complaints(file.stem, file.read_text()) == []


def test_minesweeper_names_the_schemas_that_its_build_writes():
    for file in (REPOSITORY / "gb/cart.yaml", REPOSITORY / "assets/assets.yaml"):
        assert schema_named_by(file) == (REPOSITORY / "build" / SCHEMA_FILES[file.stem]).resolve()


def test_a_build_writes_them_once_and_again_after_an_upgrade(tmp_path, monkeypatch):
    root, file = make_tiny(tmp_path), tmp_path / "build/cart.schema.json"
    build(root)
    assert file.read_text() == schema_text("cart")
    monkeypatch.setattr(schemas_step, "schema_text", lambda name: "newer")
    replace(root / "cart.yaml", "42", "43")
    build(root)
    assert file.read_text() == schema_text("cart")
    for module in (builder, last_build):
        monkeypatch.setattr(module, "own_code", lambda: "another cartsmith")
    build(root)
    assert file.read_text() == "newer"
