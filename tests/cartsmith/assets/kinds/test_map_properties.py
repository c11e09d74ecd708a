"""Strings, enums, links, classes, the Tiled project, and the key `properties`."""

import json
from xml.sax.saxutils import quoteattr

import pytest

from cartsmith.assets.build import write_asset
from cartsmith.assets.manifest import load_manifest
from cartsmith.cli import main
from cartsmith.errors import CartsmithError
from cartsmith.project import build
from cartsmith.testing import boot
from tests.cartsmith.assets.game import build_game
from tests.cartsmith.gfx.read.tiled.test_tiled import fuzz
from tests.cartsmith.gfx.read.tiled.tiled_maps import Cave, layer, noise, tile_set, tmx
from tests.files import write

SIDES = ["North", "East", "South", "West"]
LINES = {"lines.csv": "id,n\nhello,1\ncave,2\n"}


def enum(name, values, storage="string", flags=False):
    return {
        "type": "enum",
        "name": name,
        "values": values,
        "storageType": storage,
        "valuesAsFlags": flags,
    }


def class_(name, use, *members):
    listed = [
        dict(zip(("name", "type", "value", "propertyType"), m, strict=False)) for m in members
    ]
    return {"type": "class", "name": name, "useAs": [use], "members": listed}


PROJECT = {
    "propertyTypes": [
        class_("bat", "object", ("stats", "class", {"hp": 3}, "Stats"), ("speed", "int", 2)),
        class_("Stats", "property", ("hp", "int", 1), ("guard", "class", {}, "Guard")),
        class_("Guard", "property", ("side", "string", "East", "Side"), ("of", "object", 0)),
        class_("water", "tile", ("flow", "string", "South", "Side")),
        class_("Room", "map", ("song", "int", 4), ("dark", "bool", True)),
        enum("Side", SIDES),
        enum("Size", ["small", "large"], "int"),
        enum("Proof", ["fire", "ice", "very cold"], flags=True),
    ]
}


def xml_properties(own):
    """Each is a name, a type, a value, and perhaps a custom type."""

    def one(name, type_, value, custom=None):
        start = f'<property name="{name}" type="{type_}"' + f' propertytype="{custom}"' * bool(
            custom
        )
        if type_ == "class":
            return f"{start}>{xml_properties(value)}</property>"
        if "\n" in str(value):
            return f"{start}>{value}</property>"
        return f"{start} value={quoteattr(str(value).lower() if type_ == 'bool' else str(value))}/>"

    return f"<properties>{''.join(one(*each) for each in own)}</properties>"


def json_properties(own):
    def plain(_, type_, value, *__):
        return {each[0]: plain(*each) for each in value} if type_ == "class" else value

    keys = "name", "type", "value", "propertytype"
    return [dict(zip(keys, each, strict=False)) | {"value": plain(*each)} for each in own]


def level(form, objects, tiles=(), own=(), class_name=""):
    """`objects` has each layer's, and `tiles` the first ones'. Each is a class and its properties.

    The objects have the ids 1, 2 and so on, and the first is on line 5.
    """
    ids = iter(range(1, 1000))
    if form == "tmx":
        inside = "".join(
            f'<tile id="{n}" type="{type_}">{xml_properties(p)}</tile>'
            for n, (type_, p) in enumerate(tiles)
        )
        parts = [tile_set(inside=inside), layer([[1, 2, 3]])]
        for name, listed in objects.items():
            parts.append(f'<objectgroup name="{name}">')
            parts += [
                f'<object id="{next(ids)}" type="{type_}">{xml_properties(p)}</object>'
                for type_, p in listed
            ]
            parts.append("</objectgroup>")
        return tmx((3, 1), *parts, xml_properties(own), more=f'class="{class_name}"')

    def described(id_, type_, own):
        return {"id": id_, "type": type_, "properties": json_properties(own)}

    size, grid = {"width": 3, "height": 1}, {"tilewidth": 8, "tileheight": 8}
    tiles = [described(n, *each) for n, each in enumerate(tiles)]
    layers = [
        {"type": "objectgroup", "name": name, "objects": [described(next(ids), *o) for o in listed]}
        for name, listed in objects.items()
    ]
    root = {
        "layers": [{"type": "tilelayer", "data": [1, 2, 3]} | size, *layers],
        "tilesets": [{"firstgid": 1, "name": "art", "image": "art.png", "tiles": tiles} | grid],
        "orientation": "orthogonal",
        "class": class_name,
        "properties": json_properties(own),
    }
    text = json.dumps(root | size | grid)
    return text.replace('"objects": [', '"objects": [\n\n\n', 1).replace('{"id"', '\n{"id"')


@pytest.fixture
def folder(tmp_path):
    noise((32, 8)).save(tmp_path / "art.png")
    write(tmp_path, LINES)
    return tmp_path


@pytest.fixture(params=["tmx", "tmj"])
def convert(request, folder):
    def converted(objects, keys="", project=PROJECT, **more):
        if project:
            (folder / "game.tiled-project").write_text(json.dumps(project))
        text = level(request.param, objects, **more)
        return Cave(folder, text, keys, f"cave.{request.param}", others="lines: {kind: table}")

    return converted


def things(*properties):
    return {"things": [("", each) for each in properties]}


def objects_of(cave, name="things"):
    """Each one's custom fields, with the text in place of a pointer to it."""
    record = next(a.element for a in cave.made.data.arrays if a.name == f"cave_{name}")
    names = [field for _, field in record.fields]
    return [
        {field: text_of(cave, value) for field, value in [*zip(names, row, strict=True)][5:]}
        for row in cave.rows[name]
    ]


def text_of(cave, value):
    if isinstance(value, int):
        return value
    return bytes(cave[value.removeprefix("cave_")]).removesuffix(b"\0").decode()


def test_enums_have_the_projects_numbers(convert):
    first = [("facing", "string", "West", "Side"), ("size", "int", 1, "Size")]
    cave = convert(things(first, [("proof", "string", "fire,very cold", "Proof")]))
    assert objects_of(cave) == [
        {"facing": 3, "proof": 0, "size": 1},
        {"facing": 0, "proof": 5, "size": 0},
    ]
    constants = {"Side_North": 0, "Side_West": 3, "Size_large": 1, "Proof_very_cold": 4}
    assert (constants.items() <= cave.macros.items(), cave.warnings) == (True, [])


def test_an_enum_and_a_link_need_no_project(convert):
    first = [("facing", "string", "West", "Direction"), ("target", "object", 2)]
    cave = convert(things(first, []), project=None)
    assert objects_of(cave) == [{"facing": 1, "target": 1}, {"facing": 0, "target": 255}]
    assert (cave.macros["Direction_West"], cave.macros["NO_OBJECT"], cave.warnings) == (1, 255, [])


def test_a_plain_string_is_a_word_of_the_enum_that_its_property_has_elsewhere(convert):
    both = things([("facing", "string", "West")], [("facing", "string", "East", "Side")])
    assert objects_of(convert(both, "properties: {facing: enum}")) == [{"facing": 3}, {"facing": 1}]


def test_an_enum_that_was_renamed_in_the_project(convert):
    [warning] = convert(things([("facing", "string", "West", "Direction")])).warnings
    assert "the enum 'Direction' is not in game.tiled-project" in warning


def test_a_tile_may_have_an_empty_link_for_its_objects_to_fill(convert):
    cave = convert(things([]), tiles=[("", [("opens", "object", 0)])])
    assert ("opens" in cave.rows, cave.warnings) == (False, [])


def test_classes_give_members_and_defaults(convert):
    stats = ("stats", "class", [("guard", "class", [("of", "object", 1)], "Guard")], "Stats")
    bats = [("bat", []), ("bat", [stats, ("speed", "int", 0)]), ("water", [])]
    cave = convert({"things": bats}, tiles=[("water", []), ("bat", [])], class_name="Room")
    assert objects_of(cave) == [
        {"speed": 2, "stats_guard_of": 255, "stats_guard_side": 1, "stats_hp": 3},
        # As in Tiled, a class that is set replaces the default whole.
        {"speed": 0, "stats_guard_of": 0, "stats_guard_side": 1, "stats_hp": 1},
        {"speed": 0, "stats_guard_of": 255, "stats_guard_side": 0, "stats_hp": 0},
    ]
    assert (cave.at_each_cell("flow"), "speed" in cave.rows) == ([2, 0, 0], False)
    assert (cave.macros["song"], cave.macros["dark"], cave.warnings) == (4, 1, [])


def test_strings_of_objects_tiles_and_the_map(convert):
    odd = 'a "b" \\ */ é\nsecond line'
    cave = convert(
        things([("says", "string", odd)], [], [("says", "string", odd)]),
        tiles=[("", []), ("", [("step", "string", "splash")])],
        own=[("title", "string", "The cave"), ("depth", "int", -100000)],
    )
    assert [each["says"] for each in objects_of(cave)] == [odd, "", odd]
    assert cave.rows["things"][0] == cave.rows["things"][2]
    assert [text_of(cave, each) for each in cave.at_each_cell("step")] == ["", "splash", ""]
    assert (text_of(cave, "cave_title"), cave.macros["depth"]) == ("The cave", "(-100000)")


def test_listed_types(convert):
    first = [
        ("says", "string", " Hello"),
        ("to", "file", "../maps/cave.tmx"),
        ("hp", "string", "7"),
    ]
    cave = convert(
        things([*first, ("note", "float", 0.5)], [("to", "file", ""), ("mood", "string", "sad")]),
        "properties: {says: lines, to: lines, hp: uint16_t, note: ignore, mood: enum, key: bool}",
        tiles=[("", [("says", "string", "cave")])],
    )
    assert objects_of(cave) == [
        {"hp": 7, "key": 0, "mood": 0, "says": 0, "to": 1},
        {"hp": 0, "key": 0, "mood": cave.macros["mood_sad"], "says": 255, "to": 255},
    ]
    assert (cave.at_each_cell("says"), cave.warnings) == ([1, 255, 255], [])
    assert "uint16_t hp;" in cave.job.headers(cave.job.inputs[0].parent)[0].read_text()


@pytest.mark.parametrize(
    ("type_", "value", "message"),
    [
        ("lines", ("string", "helo"), "'helo' is not an id of lines\n.*did you mean 'hello'"),
        ("uint8_t", ("int", 256), "256 does not fit uint8_t, which holds 0 to 255"),
        ("uint8_t", ("float", 1.5), "'1.5' is not a whole number"),
        ("enum", ("string", "Wets", "Side"), "'Wets' is not a value of the enum 'Side'\n.*'West'"),
    ],
)
def test_a_listed_property_is_checked_at_its_objects_line(convert, type_, value, message):
    with pytest.raises(CartsmithError, match=f"cave.tm.:6: in 'p' of object 2, {message}"):
        convert(things([], [("p", *value)]), f"properties: {{p: {type_}}}")


def test_slips_in_the_key(convert):
    with pytest.raises(CartsmithError, match=r"no entry 'line'.*\n.*did you mean 'lines'"):
        convert(things(), "properties: {says: line}")
    cave = convert(things([("says", "string", "hello")]), "properties: {sais: lines}")
    assert cave.warnings == ["'properties' lists 'sais', which nothing in Tiled has"]


@pytest.mark.parametrize(
    ("objects", "own", "warning"),
    [
        ([[("p", "int", 1)], [("p", "string", "a")]], [], "it is a number elsewhere"),
        ([[("p", "object", 9)]], [], "object 9, which is hidden or has been deleted"),
        ([[("p", "string", "Up", "Side")]], [], "'Up' is not a value of the enum 'Side'"),
        ([[("type", "string", "a")]], [], "would be the field type, and that name is taken"),
        ([[("p", "class", [], "Gone")]], [], "the class 'Gone' is not in game.tiled-project"),
        ([[]], [("things", "int", 1)], "would be cave_things in C, and that name is taken"),
    ],
)
def test_what_cannot_be_stored_is_only_a_warning(convert, objects, own, warning):
    (found,) = convert(things(*objects), own=own).made.warnings
    assert (warning in found.cause, found.is_warning, bool(found.line)) == (True, True, True)


def test_a_class_that_is_spelled_otherwise(convert):
    (warning,) = convert({"things": [("Bat ", [])]}).warnings
    assert warning == "the class 'Bat ' gets no defaults, as the project spells it 'bat'"


def test_a_listed_type_has_its_fields_with_no_object_of_it(convert):
    cave = convert(
        things([]), "object_types: [bat], properties: {stats: ignore, stats.hp: int16_t}"
    )
    assert objects_of(cave) == [{"speed": 0, "stats_hp": 0}]


@pytest.mark.parametrize("form", ["tmx", "tmj"])
def test_a_damaged_project_or_property_gives_no_traceback(folder, form):
    stats = ("stats", "class", [("guard", "class", [("of", "object", 1)], "Guard")], "Stats")
    bats = {"things": [("bat", [stats, ("p", "string", "ice", "Proof"), ("s", "string", "a")])]}
    text = level(form, bats, [("water", [])], class_name="Room")
    write(folder, {f"a.{form}": text, "a.tiled-project": json.dumps(PROJECT)})
    for victim in "a.tiled-project", f"a.{form}":
        assert 0 < fuzz(folder, f"a.{form}", victim, 40, keys="") < 40


def test_classes_without_end_are_refused(convert):
    circle = [class_("C", "property", ("c", "class", {}, "C"))]
    with pytest.raises(CartsmithError, match="project:1: the class 'C' is a member of itself"):
        convert(things([("p", "class", [], "C")]), project={"propertyTypes": circle})
    doubling = [
        class_(f"C{n}", "property", *((m, "class", {}, f"C{n + 1}") for m in "ab"))
        for n in range(40)
    ]
    with pytest.raises(CartsmithError, match="object 1 has more properties and members than"):
        convert(things([("p", "class", [], "C0")]), project={"propertyTypes": doubling})


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            "t.xml",
            '<objecttypes><objecttype name="bat"><property name="hp" type="int" default="9"/>',
        ),
        ("t.json", '[{"name": "bat", "properties": [{"name": "hp", "type": "int", "value": 9}]}]'),
    ],
)
def test_the_object_types_of_older_projects(convert, folder, name, text):
    (folder / name).write_text(text + "</objecttype></objecttypes>" * name.endswith("xml"))
    cave = convert({"things": [("bat", [])]}, project={"objectTypesFile": name})
    assert (objects_of(cave), folder / name in cave.made.read) == ([{"hp": 9}], True)


def test_of_several_projects_one_must_be_named(convert, folder):
    write(folder, {"old.tiled-project": "{}"})
    bats = {"things": [("bat", [])]}
    assert "as there are several" in convert(bats).warnings[0]
    assert objects_of(convert(bats, "project: game.tiled-project"))[0]["speed"] == 2


def test_maps_that_share_and_list_the_same_types_have_one_struct(folder):
    door = [("to", "int", 2), ("link", "object", 1)]
    entry = "{kind: map, share_tiles: art, object_types: [door]}"
    files = {
        "a.tmx": level("tmx", {"things": [("door", door)]}),
        "b.tmx": level("tmx", {"things": [("door", [("hp", "int", 700), *door])]}),
        "assets.yaml": f"art: {{kind: tiles}}\na: &m {entry}\nb: *m",
    }
    write(folder, files)
    _, *maps = write_asset(load_manifest(folder / "assets.yaml")[0], folder, dmg=True)
    a, b = (each.data.arrays[-1] for each in maps)
    assert (a.element.fields, a.element.name) == (b.element.fields, "a_object_t")
    assert (a.rows[0][5:], b.rows[0][5:]) == ([0, 0, 2], [700, 0, 2])


def test_maps_that_share_nothing_are_warned_of_if_their_structs_differ(folder, capsys):
    assets = "a: &m {kind: map, object_types: [door]}\nb: *m"
    for own, is_warned in ([("to", "int", 9)], False), ([("to", "int", 700)], True):
        maps = {"a": [("to", "int", 2)], "b": own}
        files = {f"{n}.tmx": level("tmx", {"things": [("door", p)]}) for n, p in maps.items()}
        build_game(folder, assets, "void main(void) {}\n", **files)
        assert main(["build", str(folder)]) == 0
        warning = "b.tmx: warning: b has objects of {int16_t x;"
        assert (warning in capsys.readouterr().err) == is_warned


MAIN = """
#include <gbdk/platform.h>
#include "cave.h"
#include "lines.h"
volatile uint8_t seen[6];
void main(void)
{
    SWITCH_ROM(BANK(cave));
    seen[0] = cave_LINKED(cave_switches[0].opens)->hp;
    seen[1] = cave_doors[1].sign[1];
    seen[2] = cave_step[cave_map[0]][0];
    seen[3] = cave_title[4];
    seen[4] = cave_switches[0].says == lines_cave;
    seen[5] = cave_doors[0].hp;
    for (;;) vsync();
}
"""


def test_a_game_reads_them_and_follows_its_project(tmp_path, on_each_toolchain):
    objects = {
        "switches": [("", [("opens", "object", 3), ("says", "string", "cave")])],
        "empty": [],
        "doors": [("door", []), ("door", [("hp", "int", 7), ("sign", "string", "exit")])],
    }
    tiles, own = [("", [("step", "string", "tap")])], [("title", "string", "The cave")]
    write(tmp_path, {"maps/cave.tmx": level("tmx", objects, tiles, own)})
    noise((32, 8)).save(tmp_path / "maps/art.png")
    assets = (
        "lines: {kind: table}\n"
        "cave: {kind: map, file: maps/cave.tmx, bank: 2, properties: {says: lines}}"
    )
    rom = build_game(tmp_path, assets, MAIN, **LINES)
    for hp in 0, 5, 6:
        if hp:
            project = {"propertyTypes": [class_("door", "object", ("hp", "int", hp))]}
            write(tmp_path, {"game.tiled-project": json.dumps(project)})
            build(tmp_path)
        with boot(rom, "dmg") as console:
            console.tick(10)
            assert console.read("seen", 6) == bytes([7, *b"xtc", 1, hp])
