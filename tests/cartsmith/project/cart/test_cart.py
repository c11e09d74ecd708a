import pytest

from cartsmith.errors import CartsmithError
from cartsmith.project.cart import load_cart
from cartsmith.rom import Header, Mapper, Target
from cartsmith.rom.header import with_header
from tests.files import write

CLEAN = """\
name: game
title: MY GAME
mapper: MBC5
ram: 32
battery: true
targets: [dual, cgb]
sources: [src/play]
defines: {LIVES: 3}
"""


@pytest.fixture
def load(tmp_path):
    write(tmp_path, {"src/play/main.c": "", "a.c.j2": "", "b/a.c.j2": "", "data.yaml": ""})

    def load(text, encoding="utf-8"):
        (tmp_path / "cart.yaml").write_bytes(text.encode(encoding))
        return load_cart(tmp_path)

    return load


def test_reads_the_header_for_each_target(load):
    assert load(CLEAN).headers == (
        Header("MY GAME", Mapper.MBC5, 32, True, Target.DUAL),
        Header("MY GAME", Mapper.MBC5, 32, True, Target.CGB),
    )


@pytest.mark.parametrize(
    ("keys", "tail"),
    [
        ("rtc: true\nram: 8", b"00\0\x10\0\2\1\x33\0"),
        ("mapper: MBC3\nrtc: true\nbattery: true", b"00\0\x0f\0\0\1\x33\0"),
        ("rumble: true\nlicensee: 01\nregion: Japan", b"01\0\x1c\0\0\0\x33\0"),
        ("mapper: MBC2\nbattery: true\nlicensee: 0xA4", b"00\0\6\0\0\1\xa4\0"),
        ("cartridge_type: 0x22\nversion: 3\nlicensee: HB", b"HB\0\x22\0\0\1\x33\3"),
    ],
)
def test_keys_become_the_bytes_from_0144(load, keys, tail):
    [header] = load(f"name: a\nsources: src\n{keys}").headers
    assert with_header(bytes(0x8000), header)[0x144:0x14D] == tail


def test_a_name_and_sources_are_enough(load):
    cart = load("name: Café racer of the year\nsources: src")
    assert cart.headers == (Header("CAFE RACER OF T", Mapper.NONE, 0, False, Target.DUAL),)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (CLEAN, "utf-8-sig"),
        (CLEAN.replace("\n", "\r\n"), "utf-16"),
        (CLEAN.replace("\n", "  \n"), "utf-8"),
        (CLEAN.replace("mapper: MBC5", "Mapper: mbc5").replace("dual", "Dual"), "utf-8"),
        (CLEAN.replace("32", '"32"').replace("true", "Yes"), "utf-8"),
        (CLEAN.replace("32", "032"), "utf-8"),
        (CLEAN.replace("src/play", ".\\src\\play\\"), "utf-8"),
        (CLEAN.replace("{LIVES: 3}", "[LIVES=3]"), "utf-8"),
        (CLEAN.replace("3}", "03}"), "utf-8"),
    ],
)
def test_the_file_as_people_save_it(load, text, encoding):
    assert load(text, encoding) == load(CLEAN)


@pytest.mark.parametrize("name", ["No", "1.10", "010"])
def test_a_name_stays_as_typed(load, name):
    assert load(f"name: {name}\nsources: src").name == name


def test_an_accent_typed_on_a_mac(load):
    assert load("name: Zoe\u0308\nsources: src").name == "Zo\u00eb"


def test_defines_are_what_the_author_meant_in_c(load):
    cart = load(
        "name: a\nsources: src\ndefines: {A: , B: 010, C: 0x10, D: true, E: false, F: '\"a\"'}"
    )
    assert cart.options.defines == {
        "A": "1",
        "B": "10",
        "C": "0x10",
        "D": "1",
        "E": "0",
        "F": '"a"',
    }


@pytest.mark.parametrize(
    ("typed", "flags"),
    [
        ("-Wf-a --b", ("-Wf-a", "--b")),
        ("[--max-allocs-per-node 5000]", ("--max-allocs-per-node", "5000")),
        ("['-DA=\"b c\"']", ('-DA="b c"',)),
    ],
)
def test_flags(load, typed, flags):
    assert load(f"name: a\nsources: src\nflags: {typed}").options.flags == flags


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("title: SIXTEEN LETTERS!", "a header holds 15"),
        ("title: Café", "not printable ASCII"),
        ("mapper: MBC4", "must be one of none, MBC1, MBC2, MBC3, MBC5"),
        ("rtc: true\nmapper: MBC5", "only MBC3 can"),
        ("rumble: true\nrtc: true", "only MBC5 can"),
        ("ram: 8\nmapper: MBC2", "half-bytes of its own"),
        ("ram: 128\nrumble: true", "with rumble cannot have 128 KiB"),
        ("licensee: 1", "not two ASCII characters"),
        ("licensee: 0x100", "from 0 to 255"),
        ("licensee: 0x01\nsgb: true", "Super Game Boy ignores"),
        ("aliases: {a.h: nowhere.h}", "does not exist"),
        ("aliases: {/usr/a.h: data.yaml}", "not a relative name"),
        ("aliases: {a/../../../b.h: data.yaml}", "not a relative name"),
        ("region: europe", "japan, overseas"),
        ("battery: true\ncartridge_type: 0x22", "decides 'battery' too"),
        ("mapper: MBC1\ncartridge_type: 0x1E", "has the mapper MBC5"),
        ("silence: [far-reads]", "did you mean 'far-read'"),
        ("silence: [[draw]]", "silence"),
        ("reserve: {0: 16}", "not a bank from 1 to 254"),
        ("reserve: {1: 16385}", "from 0 to 16384"),
        ("reserve: {1: 1, 01: 2}", "given twice"),
        ("ram: 16", "cannot have 16 KiB"),
        ("battery: true", "no RAM to keep"),
        ("targets: [dmg, dual]", "the same .gb file"),
        ("targets: []", "is empty"),
        ("target: cgb", "did you mean 'targets'"),
        ("name: b", "repeated"),
        ("include: [scr]", "did you mean 'src'"),
        ("include: [data.yaml]", "a file, not a folder"),
        (f"include: [{'x' * 5000}]", "does not exist"),
        ('include: ["a\\0b/c"]', "does not exist"),
        ("assets: src", "a folder, not a file"),
        ("defines: {A-B: 1}", "not a C name"),
        ('defines: {A: "1\\n2"}', "must be one line"),
        ('flags: ["-a\\0"]', "must be one line"),
        ("profiles: {debgu: {}}", "did you mean 'debug'"),
        ("templates: [{template: data.yaml}]", "must end in .j2"),
        ("templates: [{template: a.c.j2}, {template: b/a.c.j2}]", "makes a.c too"),
        ("templates: [{template: a.c.j2, loader: 'a:b'}]", "'data' is missing"),
        ("templates: [{template: a.c.j2, data: data.yaml, loader: a.b}]", "module:function"),
        ("host: {sources: [data.yaml]}", "is not a .c"),
    ],
    ids=lambda value: value[:30],
)
def test_a_mistake_gets_its_line_and_cause(load, line, message):
    with pytest.raises(CartsmithError) as caught:
        load(f"name: a\nsources: src\n{line}\n")
    [problem] = caught.value.problems
    assert (problem.file.name, problem.line) == ("cart.yaml", 3)
    assert message in str(problem)


def test_all_mistakes_come_in_one_run(load):
    with pytest.raises(CartsmithError) as caught:
        load("name: ../up\ntitle: é\nram: 9\nsorces: src\ninclude:\n\t- nowhere\n")
    assert [problem.line for problem in caught.value.problems] == [1, 2, 3, 4, 6, 6]


def test_paths_count_from_the_root_when_the_file_is_in_gb(tmp_path):
    write(tmp_path, {"gb/cart.yaml": "name: a\nsources: gb/ui", "gb/ui/main.c": ""})
    assert load_cart(tmp_path).sources[0].path == tmp_path / "gb/ui/main.c"
    write(tmp_path, {"cart.yaml": ""})
    with pytest.raises(CartsmithError, match="keep one"):
        load_cart(tmp_path)


def test_a_folder_without_the_file(tmp_path):
    with pytest.raises(CartsmithError, match="cartsmith new"):
        load_cart(tmp_path)
