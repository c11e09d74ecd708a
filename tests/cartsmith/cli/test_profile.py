import csv
import re
import subprocess
import sys

import pytest

from cartsmith.cli import main
from tests.cartsmith.emulator.assembly import assemble
from tests.files import write

# One press of A costs 3 + 7 * 6000 + 3 cycles in bank 2, and B crashes.
GAME = {
    "cart.yaml": "name: game\ntargets: [dual, cgb]\nmapper: MBC5\nram: 8\nsources: [src]\n",
    "src/main.c": """\
#include <gb/gb.h>
void burn(void);
void main(void)
{
    for (;;) {
        vsync();
        if (joypad() & J_A) {
            SWITCH_ROM(2);
            burn();
        }
        if (joypad() & J_B)
            __asm__(".db 0xDD");
    }
}
""",
    "src/burn.s": """\
.area _CODE_2
_burn:: ld bc, #6000
1$: dec bc
ld a, b
or c
jr nz, 1$
ret
""",
    "a&b.txt": "model cgb\n30 a\n31 none\n60 end\n",
}
BURN = 3 + 7 * 6000 + 3


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    root = tmp_path_factory.mktemp("profile")
    write(root, GAME)
    return root


@pytest.fixture
def profile(game, capsys, monkeypatch):
    monkeypatch.chdir(game)

    def run(*arguments, status=0):
        assert main(["profile", *arguments]) == status
        printed = capsys.readouterr()
        return printed.err if status else printed.out

    return run


def test_a_recorded_press_misses_frames(profile, game):
    text = profile("--inputs", "a&b.txt", "--from", "20", "--csv", "frames.csv")
    assert "game.gb on a CGB, frames 20 to 59, the buttons of a&b.txt\n" in text
    assert "Missed frames  2 of 40: 31-32\n" in text
    assert f"100% |{'':11}XX\n" in text
    assert re.search(r"Deepest stack  \d+ of [\d,]+ bytes: in main > ", text)
    worst, overall = text.split("Worst frame: 31, whose work runs on to frame 33: ")[1].split("All")
    for table in (worst, overall):
        own, _, total, calls, name = table.splitlines()[2].split()
        assert (own, total, calls, name) == (f"{BURN:,}", f"{BURN:,}", "1", "burn")
    with (game / "frames.csv").open() as stream:
        rows = list(csv.DictReader(stream))
    assert [int(row["frame"]) for row in rows] == list(range(20, 60))
    assert [round(float(row["busy"]), 2) for row in rows[11:13]] == [1, 1]
    assert BURN / 17_556 - 2 < float(rows[13]["busy"]) < 0.5  # The rest is the runtime's.
    assert [row["missed"] for row in rows[10:15]] == list("01100")


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("src/main.c", "this is a source"),
        ("cart.yaml", "this is a settings file"),
        ("./a&b.txt", "this is an input"),
        ("foes.csv", "this is a text file"),
    ],
)
def test_the_csv_replaces_none_of_the_games_files(profile, game, name, cause):
    write(game, {"foes.csv": "id,hp\nbat,3\n"})
    before = (game / name).read_bytes()
    assert cause in profile("--inputs", "a&b.txt", "--csv", name, status=1)
    assert (game / name).read_bytes() == before


def test_the_csv_replaces_an_earlier_one(profile, game):
    write(game, {"old.csv": "frame,busy,polling,missed\r\n9999,0,0,0\r\n"})
    profile("--frames", "30", "--csv", "old.csv")
    assert "9999" not in (game / "old.csv").read_text()


@pytest.mark.parametrize(
    ("arguments", "heading"),
    [
        ("", "game.gb on a DMG, frames 0 to 599, no button pressed"),
        ("--target cgb --from 9 --frames 1", "game.gbc on a CGB, frame 9, no button pressed"),
        ("--model gba --from 1 --frames 1", "game.gb on a GBA, frame 1, no button pressed"),
        ("--inputs a&b.txt --model dmg --frames 99", "game.gb on a DMG, frames 0 to 98, the"),
    ],
)
def test_what_is_run(profile, arguments, heading):
    assert f"\n{heading}" in profile(*arguments.split())


def test_sorting_by_total_puts_callers_first(profile):
    rows = profile("--inputs", "a&b.txt", "--sort", "total", "--top", "4").splitlines()[-5:-1]
    totals = [int(row.split()[2].replace(",", "")) for row in rows]
    assert totals == sorted(totals, reverse=True)
    assert "main" in [row.split()[-1] for row in rows]


@pytest.mark.parametrize(
    ("recording", "arguments", "message"),
    [
        ("20 b", "--frames 50", r"(?s)main\.c:12: the game crashes in frame 20: .*\(main\+\d+\)"),
        ("20 b", "--from 40 --frames 5", "the game crashes in frame 2"),
        ("20 jump", "", r"in\.txt:1: no button is named 'jump'"),
        ("9 end", "--from 9", r"in\.txt: it ends before frame 9"),
        ("save 2000 01\n9 end", "", r"in\.txt: its save needs 8,193 bytes"),
        ("9 end", "--target dmg", "'targets' does not list dmg"),
        ("9 end", "--target cgb --model dmg", "it runs only on a CGB"),
    ],
)
def test_mistakes(profile, game, recording, arguments, message):
    write(game, {"in.txt": recording})
    assert re.search(message, profile("--inputs", "in.txt", *arguments.split(), status=1))


def test_the_report_charts_a_recording_until_it_is_next_written(game):
    assert main(["report", str(game), "--inputs", str(game / "a&b.txt"), "--from", "20"]) == 0
    page = (game / "build/report.html").read_text(encoding="utf-8")
    assert re.findall("<h3>(game.*?)</h3>", page) == [
        "game.gb on a CGB, frames 20 to 59, the buttons of a&amp;b.txt"
    ]
    assert re.findall(r'<title>frame (\d+): [^/]*/title>[^\n]*"missed"', page) == ["31", "32"]
    assert page.count(f">burn</td><td>{BURN:,}</td>") == 2
    assert main(["report", str(game)]) == 0
    assert "a&amp;b" not in (game / "build/report.html").read_text(encoding="utf-8")


def test_a_build_imports_no_emulator():
    script = "import sys, cartsmith.cli.build, cartsmith.tasks; print(*sys.modules)"
    imported = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"numpy", "cartsmith.emulator.watchdog.console"} & set(imported)


def test_any_rom_is_profiled_and_its_hardware_faults_are_named(tmp_path, capsys):
    rom = assemble(
        tmp_path, "_start:: ld sp, #0xE000 | _culprit:: ld (0xF000), a | 1$: ldh a, (P1) | jr 1$"
    )
    assert main(["profile", str(rom), "--frames", "5"]) == 0
    assert re.search(
        r"warning: \$F000 .*\(culprit\+0\).* frame 0,.*\[echo\]", capsys.readouterr().err
    )
    rom.with_suffix(".sym").unlink()
    assert main(["profile", str(rom), "--frames", "5"]) == 0
    assert "(start)" in capsys.readouterr().out
