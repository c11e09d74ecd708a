"""`cartsmith fuzz` and the fixture `fuzz`, on a game with bugs of each depth."""

import os
import re
import shutil
import subprocess
import sys

import pytest
from PIL import Image

from cartsmith.cli import main
from cartsmith.cli.new import create_project
from cartsmith.cli.play.live_game import LiveGame
from cartsmith.emulator.fuzz import Settings, corpus, fuzz_game
from cartsmith.emulator.fuzz.folder import _presses
from cartsmith.emulator.game import Game
from cartsmith.emulator.recording import Recording
from cartsmith.project import build
from cartsmith.project.debug_info import read_cartridge
from cartsmith.testing import read_recording
from cartsmith.testing.watchdog import HardwareFault
from tests.cartsmith.project.tiny import add_keys, replace, start
from tests.files import write

SOURCE = """\
#include <gb/gb.h>
#include <assert.h>
const uint8_t tile[16] = {255}, code[] = {J_UP, J_UP, J_DOWN, J_LEFT, J_RIGHT, J_LEFT, J_B, J_A};
uint8_t list[4], spare, step, lives = 3;
void (*volatile none)(void);
#define SAVE ((volatile uint8_t *)0xA000)
void never(void) { lives = 0; }
void save(void) {
    ENABLE_RAM;
    SAVE[0] = 0x5A, SAVE[1] = 0xC3, SAVE[2] = 7;
    DISABLE_RAM;
}
void load(void) {
    uint8_t is_torn, first;
    ENABLE_RAM;
    first = SAVE[0];
    is_torn = first == 0x5A && SAVE[1] == 0xC3 && SAVE[2] != 7;
    DISABLE_RAM;
    assert(!is_torn); /* power */
    if (first && first != 0x5A) spare = tile[16 + first / 16]; /* noise */
}
void main(void) {
    uint8_t held = 0;
    set_bkg_data(0, 2, tile); /* tiles */
    load();
    SHOW_BKG;
    for (;;) {
        uint8_t now = joypad(), pressed = now & ~held;
        held = now;
        if (pressed) step = pressed == code[step] ? step + 1 : 0;
        if (step == sizeof code) none(); /* code */
        if (pressed == J_START) save();
        if (pressed == J_SELECT && lives < 9) lives++;
        if (now == (J_A | J_B) && _cpu == CGB_TYPE) list[4 + spare / 255] = 1; /* colour */
        if (lives == 99) never();
        vsync();
    }
}
"""
FILES = {
    "cart.yaml": "name: deep\nmapper: MBC5\nram: 8\nbattery: true\nsources: [src]\n",
    "src/main.c": SOURCE,
}
FRAMES = "160000"
# By harm.
EXPECTED = {
    "power": "assert",
    "code": "null",
    "colour": "bounds",
    "noise": "bounds",
    "tiles": "bounds",
}


def line_of(tag):
    return SOURCE[: SOURCE.index(f"/* {tag} */")].count("\n") + 1


def recording_file(root, tag):
    return root / f"build/fuzz/{EXPECTED[tag]}-main-{line_of(tag)}.txt"


def run(root, *arguments):
    process = start("cartsmith", "fuzz", *arguments, cwd=root)
    return *process.communicate(), process.returncode


@pytest.fixture(scope="module")
def fuzzed(tmp_path_factory):
    write(root := tmp_path_factory.mktemp("deep"), FILES)
    return root, *run(root, "--frames", FRAMES, "-j", "2")


@pytest.fixture
def game(fuzzed, tmp_path):
    return shutil.copytree(fuzzed[0], tmp_path / "game")


def test_each_bug_is_reported_once_and_the_worst_come_first(fuzzed):
    root, out, err, status = fuzzed
    found = re.findall(r"^src.main\.c:(\d+): .* \[(.*)\]$", err, re.MULTILINE)
    assert found == [(str(line_of(tag)), check) for tag, check in EXPECTED.items()], err
    assert status == 1 and len(list(root.glob("build/fuzz/*.txt"))) == len(EXPECTED)
    assert re.search(r"Reached +\d+ of \d+ lines of code", out)
    assert re.search(r"Never entered +never\n", out)
    frame, file = re.search(r"Slowest frame .*: frame (\d+) of\s+(\S+)", out).groups()
    assert read_recording(root / file).frames > int(frame)


@pytest.mark.parametrize("tag", EXPECTED)
def test_a_findings_recording_fails_under_the_replay_fixture(fuzzed, replay, boot, tag):
    root, rom = fuzzed[0], fuzzed[0] / "build/deep.gb"
    file = recording_file(root, tag)
    with pytest.raises(HardwareFault):
        replay(file, rom=rom)
    console = boot(read_recording(file).model, rom=rom)
    console.allow(*["set_bkg_data"] * (tag != "tiles"))
    with pytest.raises(HardwareFault, match=f"main.c:{line_of(tag)}: "):
        console.replay(file)
    with Image.open(file.with_suffix(".png")) as picture:
        assert picture.size == (160, 144)


def test_a_recording_keeps_only_what_matters(fuzzed):
    def presses(tag):
        recording = read_recording(recording_file(fuzzed[0], tag))
        pairs = zip([(0, set()), *recording.changes], recording.changes, strict=False)
        new = [held - before for (_, before), (_, held) in pairs]
        names = " ".join("+".join(sorted(each)) for each in new if each)
        return names, [*recording.cuts.values()], recording.noise is not None

    assert presses("tiles") == ("", [], False)
    assert presses("noise") == ("", [], True)
    assert presses("power") == ("start", [2], False)
    assert presses("code") == ("up up down left right left b a", [], False)


def test_the_cores_change_nothing(fuzzed, game):
    shutil.rmtree(game / "build/fuzz")
    out, err, _ = run(game, "--frames", FRAMES, "-j", "5")
    assert err == fuzzed[2]
    assert out.partition("Reached")[2] == fuzzed[1].partition("Reached")[2]
    for file in fuzzed[0].glob("build/fuzz/*.txt"):
        assert (game / "build/fuzz" / file.name).read_text() == file.read_text()


def test_a_short_run_loses_no_finding_and_a_cure_removes_its_files(game):
    own = game / "build/fuzz/notes.txt"
    own.write_text("mine")
    replace(game / "src/main.c", "assert(!is_torn);", "assert(is_torn < 2);")
    add_keys(game, "silence: [tile]")
    _, err, status = run(game, "--frames", "1")
    assert status == 1 and "[null]" in err and "[assert]" not in err and "tile" not in err
    assert not list(game.glob("build/fuzz/assert-*")) and own.read_text() == "mine"


def test_a_variant_leaves_the_findings_of_the_others_alone(game):
    add_keys(game, "variants: {quiet: {silence: [bounds, assert, null]}}")
    assert run(game, "--variant", "quiet", "--frames", "1")[2] == 0
    assert all(recording_file(game, tag).is_file() for tag in EXPECTED)


def test_one_mistake_on_several_lines_and_arrays_is_one_finding(tmp_path):
    source = """#include <gb/gb.h>
        const char a[4] = {1}, b[4] = {2};
        volatile char out, at = 4;
        void look(const char *p) {
            out = p[at];
            out = p[at + 1];
        }
        void main(void) { look(a); look(b); out = a[at]; for (;;) vsync(); }"""
    write(tmp_path, {"cart.yaml": "name: a\nsources: [main.c]\n", "main.c": source})
    _, err, _ = run(tmp_path, "--frames", "1")
    assert re.findall(r"^main.c:(\d)", err, re.MULTILINE) == ["5", "8"]
    assert "it does the same at line 6" in err


def test_a_rom_files_unusual_flags_never_reach_the_compiler(game):
    def first_line():
        return run(game, "build/deep.gb", "--frames", "1")[1].strip().partition(": ")[0]

    assert first_line() == os.path.join("src", f"main.c:{line_of('power')}")
    replace(game / "build/obj/deep.link", '"flags": []', '"flags": ["-Wp-MD,written.txt"]')
    assert first_line() == "deep.gb" and not (game / "written.txt").exists()


def test_a_rom_from_elsewhere_says_what_is_not_checked(game, tmp_path):
    out, err, status = run(tmp_path, shutil.copy(game / "build/deep.gb", tmp_path), "--frames", "9")
    assert (status, err) == (0, "") and re.search("Not checked +bounds and wrong-bank", out)


@pytest.mark.parametrize("place", ["tests/deep/code.txt", "--inputs"])
def test_it_plays_on_from_a_recording(game, place):
    words = ["up", "none", "up", "down", "left", "right", "left", "b", "none"]
    lines = [f"{20 + 2 * at} {word}" for at, word in enumerate(words)]
    name = "elsewhere/code.txt" if place == "--inputs" else place
    write(game, {name: "\n".join(lines)})
    shutil.rmtree(game / "build/fuzz")
    _, err, _ = run(game, "--frames", "25000", *["--inputs", name] * (place == "--inputs"))
    assert "[null]" in err


def test_it_starts_from_the_save_beside_the_rom_and_leaves_it_alone(game):
    shutil.rmtree(game / "build/fuzz")
    save = b"\x5a\xc3".ljust(8192, b"\0")
    (game / "build/deep.sav").write_bytes(save)
    _, err, status = run(game, "build/deep.gb", "--frames", "5000")
    assert status == 1 and re.search(r"assert-main-\d+\.txt replays it: a save\n", err)
    assert (game / "build/deep.sav").read_bytes() == save


@pytest.mark.skipif(os.name == "nt", reason="Windows has no SIGINT for one process")
def test_ctrl_c_still_reports(game):
    shutil.rmtree(game / "build/fuzz")
    script = """if 1:
        import os, signal, sys
        from cartsmith.cli import fuzz, main
        def show(_, search, seconds):
            if search.findings.in_order(): os.kill(os.getpid(), signal.SIGINT)
        fuzz._Progress.show = show
        sys.exit(main(["fuzz", "--seconds", "500"]))"""
    done = subprocess.run([sys.executable, "-c", script], cwd=game, capture_output=True, text=True)
    assert done.returncode == 1 and "[bounds]" in done.stderr and "Reached" in done.stdout
    assert recording_file(game, "tiles").is_file()


def test_the_states_that_are_kept_are_bounded(fuzzed, monkeypatch):
    monkeypatch.setattr(corpus, "_MOST_CODE_STATES", 4)
    game, counts = Game((read_cartridge(fuzzed[0] / "build/deep.gb"),), ("bounds", "assert")), []

    def count(search, _):
        counts.extend(len(each._by_code) for each in search._corpora.values())

    fuzz_game(game, Settings(10_000, None), on_progress=count)
    assert max(counts) == 4


def test_play_shows_a_finding_and_then_hands_over(fuzzed, capsys):
    root = fuzzed[0]
    inputs = read_recording(recording_file(root, "power"))
    live = LiveGame(Game((read_cartridge(root / "build/deep.gb"),), ("tile",)), inputs=inputs)
    for _ in range(inputs.frames):
        live.play(frozenset({"select"}))
    assert f"main.c:{line_of('power')}: assert(!is_torn) fails" in live.banner.text
    assert live.playthrough.recording == inputs
    out, err = capsys.readouterr()
    assert "called from main" in err and "The buttons are yours" in out


def test_the_report_shows_findings_and_lines_until_the_rom_changes(game):
    def page():
        assert main(["report", str(game)]) == 0
        return (game / "build/report.html").read_text(encoding="utf-8")

    text = page()
    assert text.count('class="card finding"') == len(EXPECTED)
    assert text.count('<li class="faulty">') == len(EXPECTED)
    assert '<li class="unrun">void never(void)' in text
    assert '<li class="run">    load();' in text and "<li>#include &lt;gb/gb.h&gt;" in text
    (game / "build/fuzz/results.json").unlink()
    assert "card finding" not in page()
    run(game, "--frames", "1")
    assert "card finding" in page()
    replace(game / "src/main.c", "lives = 3", "lives = 4")
    assert "card finding" not in page()


def test_an_invariant_is_checked_and_its_recording_replays(game):
    add_keys(game, "silence: [bounds, assert, null]")
    test = """\
def few_lives(console):
    assert console.value("lives") < 6
def test_fuzz(fuzz):
    fuzz(few_lives)
def test_replay(replay):
    replay("build/fuzz/tests/test_fuzz/invariant-test_lives-2.txt", invariant=few_lives)
def test_holds(fuzz):
    assert fuzz(lambda console: console.value("lives") >= 3, frames=2000).frames >= 2000
"""
    write(game, {"tests/test_lives.py": test, "pytest.ini": "[pytest]\n"})
    out, _ = start("pytest", "-p", "no:xdist", cwd=game).communicate()
    assert "2 failed, 1 passed" in out, out
    assert "test_lives.py:2: an invariant is broken: assert 6 < 6 [invariant]" in out
    assert "replays it: select, select, select\n" in out
    assert re.search(r"test_replay - .*assert 6 < 6", out)


@pytest.mark.parametrize(
    ("cuts", "words"), [([], ""), ([30], ", a power cut"), ([30, 40], ", 2 power cuts")]
)
def test_many_presses_are_counted_and_hide_no_power_cut(cuts, words):
    changes = [(frame, frozenset("ab"[frame % 2])) for frame in range(20)]
    changes += [(frame, frozenset()) for frame in cuts]
    assert _presses(Recording(changes=changes, cuts=dict.fromkeys(cuts))) == "20 presses" + words


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--seconds 0", "above 0"),
        ("--seconds nan", "above 0"),
        ("--frames 5 --seconds 5", "not allowed with"),
        ("--inputs missing.txt", "missing.txt: cannot read it"),
    ],
)
def test_mistakes(fuzzed, arguments, message):
    _, err, status = run(fuzzed[0], *arguments.split())
    assert status and message in err and "Traceback" not in err


@pytest.mark.parametrize("starter", ["meadow", "platformer", "adventure"])
def test_a_starter_has_no_finding(fuzz, tmp_path, starter):
    create_project(tmp_path, starter)
    assert len(fuzz(rom=build(tmp_path).roms["dual"]).reached) > 500
