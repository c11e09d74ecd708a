"""<cartsmith/text.h>, on the watchdog: random scripts, against a rendering of the test's own."""

import itertools
import random
from pathlib import Path
from string import ascii_lowercase, digits

import numpy as np
import pytest

from cartsmith.assets.kinds.text.layout import lay_out
from cartsmith.assets.manifest import load_manifest
from cartsmith.project import build
from cartsmith.testing import boot
from tests.cartsmith.assets.game import CART, build_game
from tests.cartsmith.assets.kinds.text.scripts import font_file, random_font, sheet
from tests.cartsmith.toolchain.game import toolchain_named
from tests.files import write

ASSETS = """
small: {kind: font}
tall: {kind: font}
even: {kind: font}
talk:
  {kind: text, font: small, box: 141x3, characters: "abcdefghijklmnopqrstuvwxyz?é一𠀀",
   placeholders: {name: 40, gold: 30, item: 50}}
things: {kind: text, font: small, box: 64x2, placeholders: {count: 2 digits}}
hanzi: {kind: text, font: tall, box: 100x2, bank: 2, characters: "", silence: true}
sevens: {kind: text, font: even, box: 144x2, placeholders: {name: 20 letters}, silence: true}
"""
MAIN = """
#include <gbdk/platform.h>
extern volatile uint8_t job;
void work(void) BANKED;
static void do_nothing(void) {}
void main(void) {
    CRITICAL { add_TIM(do_nothing); }
    TMA_REG = 0x90;
    TAC_REG = TACF_START | TACF_262KHZ;
    set_interrupts(VBL_IFLAG | TIM_IFLAG);
    BGP_REG = 0xE4;
    WX_REG = 7;
    WY_REG = 0;
    if (_cpu == CGB_TYPE) {
        for (uint8_t n = 0; n < 8; n++) {
            const palette_color_t reds[] = {n * 4, n * 4 + 1, n * 4 + 2, n * 4 + 3};
            set_bkg_palette(n, 1, reds);
        }
    }
    for (;;) {
        if (job) work();
        vsync();
    }
}
/* Moves the next call to another moment of the scanline. */
void idle(uint8_t times) { while (times--) __asm__("nop"); }
"""
ENTRIES = ["talk", "things", "hanzi", "sevens"]
DRAW, CLEAR, START, STEP, FINISH, NEXT, LANGUAGE, FILL, FILL_FROM_ROM, LCD = range(1, 11)
DONE, MORE, PAGE_FULL = range(3)
LCD_ON, WINDOW_9C00, WINDOW_ON, TILES_8000, BACKGROUND_9C00 = 0x81, 0x40, 0x20, 0x10, 0x08
LY = 0xFF44
# The start and the end of a value each take a step, and draw nothing.
PAUSE = np.zeros((8, 0), bool)
HANZI = [chr(0x4E00 + n) for n in range(700)]
COLORS = list(itertools.permutations(range(4), 2))


def make_game(root):
    """Returns the ROM, and by entry its font and its layout."""
    chance = random.Random(1)
    letters = f"{ascii_lowercase}{digits}?é一𠀀"
    small = random_font(chance, letters, 8, [2, 3, 4, 5, 5, 6, 6, 7, 8, 8, 9, 12, 16])
    tall = random_font(chance, HANZI, 12, [12, 12, 12, 16, 6, 8])
    even = random_font(chance, ascii_lowercase, 8, [7])
    words = ["".join(chance.choices(letters, k=chance.randint(1, 6))) for _ in range(400)]

    def sentence(extras):
        chosen = [*chance.choices(words, k=chance.randint(1, 18)), *extras]
        return " ".join(chance.sample(chosen, len(chosen)))

    def pair():
        extras = chance.sample(["{name}", "{gold}", "{item}", r"\p", r"\n\n"], chance.randint(0, 3))
        return sentence(extras), sentence(extras)

    def run(count, characters=HANZI):
        return "".join(chance.choices(characters, k=count))

    things = [("ab", "abc"), ("a b a b a b a b a b", "c"), ("{count} a", "b {count}")]
    files = {
        "small.bdf": font_file(small),
        "tall.bdf": font_file(tall),
        "even.bdf": font_file(even),
        "talk.csv": sheet("en,fr", [pair() for _ in range(300)]),
        "things.csv": sheet("fr,en", things),
        "hanzi.csv": sheet("zh", [[run(n % 30 + 1) + "{item}" * (n % 3 == 0)] for n in range(200)]),
        "sevens.csv": sheet("en", [[" ".join(run(20, ascii_lowercase) for _ in "12")], ["{name}"]]),
        "letters.c": Path(__file__).with_name("letters.c").read_text(),
        "cart.yaml": CART.format(target="dual").replace("main.c", "main.c, letters.c"),
    }
    write(root, files | {"assets.yaml": ASSETS, "main.c": MAIN})
    rom = build(root, strict=True).roms["dual"]
    assets = {job.name: job.assets[0] for job in load_manifest(root / "assets.yaml")}
    fonts = dict(zip(ENTRIES, (small, small, tall, even), strict=True))
    return rom, {name: (fonts[name], lay_out(assets[name])) for name in ENTRIES}


class Player:
    """Gives the console jobs, and knows what its boxes should then show."""

    def __init__(self, console, entries):
        self.console, self.entries = console, entries
        self.language, self.values = None, {}

    def do(self, job, number=0, box=None):
        if box:
            self.console.write("which", bytes([ENTRIES.index(box["entry"])]))
            self.console.write(self.console.address("box") + 3, bytes(list(box.values())[1:]))
        self.console.write_int("number", number, 2)
        self.console.write("job", bytes([job]))
        self.console.run_until(lambda: not self.console.read_int("job"))
        assert self.console.read_int("bank_after") == 3
        return self.console.read_int("result")

    def fill(self, name, gold, line):
        self.console.write("name", name.encode() + b"\0")
        self.console.write_int("gold", gold, 2)
        self.do(FILL, line)
        self.values = {
            ("talk", "name"): name,
            ("talk", "gold"): str(gold),
            ("things", "count"): str(gold // 1000),
            ("talk", "item"): ("things", line),
            ("hanzi", "item"): ("talk", line),
        }

    def letters(self, entry, line, is_value=False):
        """Glyphs and breaks, with the placeholders filled in."""
        font, layout = self.entries[entry]
        texts = layout.texts.get(self.language) or next(iter(layout.texts.values()))
        placeholders = {each.mark: each for each in layout.placeholders}
        for character in texts[line] if line < len(texts) else "":
            if character in "\n\f":
                yield font.get(" ") if is_value else character
            elif character not in placeholders:
                yield font[character]
            else:
                yield PAUSE
                value = self.values.get((entry, placeholders[character].name))
                if isinstance(value, str):
                    glyphs = [font.get(each, font["?"]) for each in value]
                elif value is None or is_value:
                    continue
                else:
                    glyphs = list(self.letters(*value, is_value=True))
                ends = itertools.accumulate(each.shape[1] for each in glyphs)
                room = 999 if is_value else placeholders[character].room
                yield from glyphs[: sum(end <= room for end in ends)]
                yield PAUSE

    def pages(self, entry, line):
        pages = [[]]
        for each in self.letters(entry, line):
            pages.append([]) if isinstance(each, str) and each == "\f" else pages[-1].append(each)
        return pages

    def check(self, *shown):
        """Each is a box and its letters."""
        self.console.tick(2)
        image = np.asarray(self.console.screenshot().convert("RGB")).astype(int)[:, :, 0]
        is_cgb = self.console.model == "cgb"
        screen = np.pad(image >> 3 if is_cgb else 3 - (image + 42) // 85, [(0, 112), (0, 96)])
        seen = np.pad(np.ones(image.shape, bool), [(0, 112), (0, 96)])
        for box, letters in shown:
            size = self.entries[box["entry"]][1].lettering
            ink, x, y = np.zeros((size.rows * 8, size.columns * 8), bool), 0, 0
            for each in letters:
                if isinstance(each, str):
                    x, y = 0, y + size.bands * 8
                else:
                    rows = each[: size.bands * 8]
                    ink[y : y + len(rows), x : x + rows.shape[1]] = rows
                    x += rows.shape[1]
            wanted = np.where(ink, box["ink"], box["paper"]) + is_cgb * (box["attributes"] & 7) * 4
            actual, visible = (
                np.roll(each, (-8 * box["y"], -8 * box["x"]), (0, 1))[: len(ink), : ink.shape[1]]
                for each in (screen, seen)
            )
            assert visible.any()
            assert (actual == wanted)[visible].all(), box


def box_of(entry, layer=0, x=0, y=0, first_tile=0, colors=(3, 0), attributes=0):
    place = {"entry": entry, "layer": layer, "x": x, "y": y, "first_tile": first_tile % 256}
    return place | {"ink": colors[0], "paper": colors[1], "attributes": attributes}


def play_a_round(player, chance, number):
    """Types a line in one box, and meanwhile draws others in a second."""
    layer, first = chance.randrange(2), chance.choice([0, 100, 230, chance.randrange(256)])
    maps = chance.choice([WINDOW_9C00, BACKGROUND_9C00])
    player.do(LCD, LCD_ON | maps | layer * WINDOW_ON | chance.choice([0, TILES_8000]))
    typed, drawn = (
        box_of(
            ENTRIES[(number + shift) % 3],
            layer,
            chance.choice([0, 1, 2, 30]),
            chance.choice(rows),
            first + shift * 100,
            COLORS[(number + shift) % len(COLORS)],
            chance.randrange(16),
        )
        for shift, rows in ((0, [0, 3, 31]), (1, [7, 14]))
    )
    if number:
        language = chance.randrange(3)
        player.do(LANGUAGE, language)
        player.language = "fr" if language == 1 else "en"
        name = "".join(chance.choices("abz?é一𠀀 ~ü二€😀", k=chance.randrange(9)))
        gold = chance.choice([0, 7, 100, 65535, chance.randrange(0x10000)])
        player.fill(name, gold, chance.randrange(4))
    if number % 5 == 4:
        player.do(FILL_FROM_ROM, 1)
        player.values |= {("talk", "name"): "in rom", ("talk", "item"): ("hanzi", 1)}

    def any_line(box):
        """The one after the last counts too."""
        return chance.randint(0, len(player.entries[box["entry"]][1].script.lines))

    player.do(START, line := any_line(typed), typed)
    pages = player.pages(typed["entry"], line)
    for page in pages:
        player.check((typed, []))
        if steps := chance.randint(0, len(page)):
            assert player.do(STEP, steps) == MORE
        player.do(DRAW, other := any_line(drawn), drawn)
        player.check((typed, page[:steps]), (drawn, player.pages(drawn["entry"], other)[0]))
        result = player.do(*chance.choice([(FINISH,), (STEP, len(page) - steps + 1)]))
        assert result == player.do(STEP, 1) == (DONE if page is pages[-1] else PAGE_FULL)
        player.check((typed, page))
        player.do(NEXT)
    player.do(CLEAR, box=drawn)
    player.check((typed, pages[-1]), (drawn, []))


def step_cycles(player, box, line, scanlines):
    """Of each letter of the line, which starts on one of those scanlines, at any moment of it."""
    console, cycles = player.console, []
    player.do(START, line, box)
    while True:
        while console.read_int(LY) not in scanlines:
            console.call("idle", a=6)
        console.call("idle", a=len(cycles) * 7 % 23)
        called = console.call("cs_text_step")
        if called.a != MORE:
            return cycles
        cycles.append(called.cycles)


def draw_cycles(player, box, line):
    """With the clearing of the box and the writing of its map, and from the top of the screen."""
    player.do(CLEAR, box=box)
    high, low = divmod(player.console.address("box"), 256)
    return player.console.call("cs_text_draw", d=high, e=low, b=line >> 8, c=line & 255).cycles


@pytest.fixture(scope="module", params=["sdcc", "gbdk"])
def game(request, tmp_path_factory):
    toolchain_named(request.param)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CARTSMITH_TOOLCHAIN", request.param)
        return make_game(tmp_path_factory.mktemp("text"))


@pytest.mark.parametrize("model", ["dmg", "cgb"])
def test_boxes_show_random_lines_pixel_for_pixel(game, model):
    rom, entries = game
    with boot(rom, model, noise=1) as console:
        console.tick(20)
        player, chance = Player(console, entries), random.Random(model)
        assert player.do(STEP, 1) == DONE
        for number in range(36):
            play_a_round(player, chance, number)
        for pieces in ("talk__", "hanzi__glyphs"):
            assert (
                len({console.symbol(name).bank for name in console.symbols if pieces in name}) > 1
            )


def test_a_letter_takes_under_1000_cycles_with_the_screen_on(game):
    """Letters of 7 by 8 pixels are the hard case: all but two in eight lie in two tiles."""
    rom, entries = game
    with boot(rom, "dmg") as console:
        console.tick(20)
        player = Player(console, entries)
        player.do(LCD, LCD_ON)
        for colors in COLORS:
            box = box_of("sevens", colors=colors)
            cycles = step_cycles(player, box, 0, range(130))
            assert len(cycles) == 41
            assert sum(cycles) / len(cycles) < 1000
            assert draw_cycles(player, box, 0) / len(cycles) < 1000
        player.fill(ascii_lowercase, 0, 0)
        cycles = step_cycles(player, box := box_of("sevens"), 1, range(130))
        assert len(cycles) == 22
        assert sum(cycles) / len(cycles) < 1000
        # Just after vsync, no single step is slower.
        assert max(each for line in (0, 1) for each in step_cycles(player, box, line, [144])) < 1000


def test_a_small_script_needs_no_mapper_and_leaves_a_dmg_cartridge_whole_on_a_cgb(tmp_path):
    font = random_font(random.Random(2), "ab", 8, [5])
    main = """
        #include "talk.h"
        void main(void) {
            cs_text_box_t box = CS_TEXT_BOX_COLORED(talk, CS_TEXT_BACKGROUND, 2, 0, 7, 3, 0, 9);
            LCDC_REG = 0x91;
            cs_text_draw(&box, talk_n0);
            for (;;) vsync();
        }
    """
    files = {"f.bdf": font_file(font), "talk.csv": sheet("en", [["ab"]])}
    files["cart.yaml"] = CART.format(target="dmg").replace("mapper: MBC5", "")
    assets = "f: {kind: font}\ntalk: {kind: text, font: f, box: 16x1}"
    with boot(build_game(tmp_path, assets, main, "dmg", **files), "cgb") as console:
        console.tick(20)
        assert console.vram()[0x1802:0x1804] == bytes([7, 8])
        first_tile = np.packbits(np.hstack([font["a"], font["b"]])[:, :8])
        assert console.vram()[7 * 16 : 8 * 16] == first_tile.repeat(2).tobytes()


def test_glyphs_with_16_pixels_of_ink_get_their_gap_from_a_bank_of_an_mbc2(tmp_path):
    glyph = np.random.default_rng(3).random((16, 16)) < 0.8
    main = """
        #include "talk.h"
        void main(void) {
            cs_text_box_t box = CS_TEXT_BOX(talk, CS_TEXT_BACKGROUND, 0, 0, 128);
            LCDC_REG = 0x91;
            cs_text_draw(&box, talk_n0);
            box.y += 2;
            box.first_tile += talk_TILE_COUNT;
            cs_text_start(&box, talk_n0);
            cs_text_finish_page();
            for (;;) vsync();
        }
    """
    files = {"f.bdf": font_file({" ": glyph & False, "a": glyph})}
    files["talk.csv"] = sheet("en", [["a" * 9]])
    files["cart.yaml"] = CART.format(target="dmg").replace("MBC5", "MBC2")
    assets = "f: {kind: font, proportional: true}\ntalk: {kind: text, font: f, box: 153x1, bank: 3}"
    with boot(build_game(tmp_path, assets, main, "dmg", strict=True, **files)) as console:
        console.tick(20)
        screen = np.asarray(console.screenshot().convert("L")) < 128
    assert (screen[:32, :153] == np.tile(np.pad(glyph, [(0, 0), (0, 1)]), (2, 9))).all()
