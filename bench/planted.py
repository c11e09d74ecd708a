"""Plants seeded bugs in the starters and Minesweeper, and counts those that the fuzzer finds.

Each goes before a statement of C that is drawn at random, however hard that is to reach. Half of
them strike only when the statement runs for the third or the tenth time. A bug counts as found if a
finding has its check, and its line in the backtrace. `python -m bench.planted SEED` draws others.
"""

import re
import shutil
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from random import Random

from cartsmith.cli.new import create_project
from cartsmith.emulator.fuzz import Settings, fuzz_game
from cartsmith.emulator.fuzz.moves import mash
from cartsmith.emulator.fuzz.search import Search
from cartsmith.emulator.game import Game
from cartsmith.emulator.watchdog.console import Watchdog
from cartsmith.errors import CartsmithError
from cartsmith.project import build
from cartsmith.project.debug_info import read_cartridge
from cartsmith.rom.debug_info import SourceLine, c_name

REPOSITORY = Path(__file__).parents[1]
COUNTS = {"meadow": 6, "platformer": 16, "minesweeper": 28}
SECONDS, MASHED_MOVES = 60, 1000
# The check, and a statement in which `n` is 4.
BUGS = (
    ("bounds", "static volatile char a[4]; a[n] = 1;"),
    ("bounds", "static const char t[4] = {1, 2, 3, 4}; n = t[n];"),
    ("bounds", "static char a[3]; memset(a, 0, n);"),
    ("bounds", "planted_local(n + 8);"),
    ("null", "static void (*volatile f)(void); f();"),
    ("null", "static volatile char *volatile p; p[n] = 1;"),
    ("null", "static volatile char *volatile p; n = *p;"),
    ("assert", "assert(n < 4);"),
    ("hang", "while (n) {}"),
    ("wrong-bank", "n = *planted_far_pointer;"),
)
_HEAD = """#include <assert.h>
#include <string.h>
void planted_local(char); extern const char *volatile planted_far_pointer;
"""
_HELPERS = """extern const char planted_far[];
const char *volatile planted_far_pointer = planted_far;
void planted_local(char n) __nonbanked { volatile char a[4]; for (char i = 0; i < n;) a[i++] = 0; }
void __assert(const char *e, const char *f, const char *n, unsigned l) { e; f; n; l; for (;;); }
"""
_FAR = "#pragma bank 5\nconst char planted_far[] = {1};\n"


def _prepare(name: str, root: Path) -> None:
    """Each game gets one more bank, which it never switches to."""
    if name == "minesweeper":
        for part in ("gb", "assets"):
            shutil.copytree(REPOSITORY / part, root / part)
        shutil.copy(REPOSITORY / "levels.yaml", root)
        folder = root / "gb/ui"
    else:
        create_project(root, name)
        cart, folder = root / "cart.yaml", root / "src"
        cart.write_text(cart.read_text().replace("mapper: none", "mapper: MBC5"))
    (folder / "planted.c").write_text(_HELPERS)
    (folder / "planted_far.c").write_text(_FAR)


def _game(root: Path) -> Game:
    return Game(tuple(map(read_cartridge, build(root).roms.values())))


def _statements(game: Game) -> Iterator[tuple[SourceLine, bool]]:
    """Each line that starts a statement, and whether mashing runs its function more than once."""
    debug = game.cartridges[0].debug
    console, moves = Watchdog(game.cartridges[0], "cgb"), mash(Random(0))
    with console.profile() as profile:
        for _, move in zip(range(MASHED_MOVES), moves, strict=False):
            console.hold_only(move.held)
            console.tick(move.frames, render=False)
    places = {line: span.start for span, line in debug.code_lines() if line.file.suffix == ".c"}
    for line, place in sorted(places.items()):
        before = line.file.read_text().split("\n")[line.number - 2].partition("/*")[0].strip()
        is_statement = re.fullmatch(r"(?!else|case|default)[\w*].*;", line.text)
        if is_statement and before[-1:] in ";{}" and "planted" not in line.file.name:
            cost = profile.routines.get(c_name(debug.labels_at(place)[0]))
            yield line, bool(cost and cost.calls > 1)


def _seconds_to_find(game: Game, check: str, place: str) -> float | None:
    found: list[float] = []

    def look(search: Search, seconds: float) -> None:
        for finding in search.findings.in_order():
            if finding.hit.problem.check == check and f"{place}\n" in str(finding.hit.problem):
                found.append(seconds)
                raise KeyboardInterrupt

    fuzz_game(game, Settings(None, SECONDS), on_progress=look)
    return found[0] if found else None


def _plant_in(root: Path, count: int, random: Random) -> Iterator[float | None]:
    statements = list(_statements(_game(root)))
    while count:
        (file, number), repeats = random.choice(statements)
        (check, bug), passes = random.choice(BUGS), random.choice((1, 1, 3, 10)) if repeats else 1
        text = file.read_text()
        lines = text.split("\n")
        strikes = f"static char runs; if (++runs == {passes})"
        lines[number - 1] = f"{{ {strikes} {{ volatile char n = 4; {bug} }} }} {lines[number - 1]}"
        file.write_text(_HEAD + "\n".join(lines))
        try:
            place = f"{file.name}:{number + _HEAD.count(chr(10))}"
            seconds = _seconds_to_find(_game(root), check, place)
        except CartsmithError:  # No statement can stand there.
            continue
        finally:
            file.write_text(text)
        verdict = "missed" if seconds is None else f"{seconds:.1f} s"
        print(
            f"{root.name:12}{file.name:>14}:{number:<5}{check:11}run {passes:<3}{verdict}",
            flush=True,
        )
        count -= 1
        yield seconds


def main() -> None:
    random, times = Random(int(sys.argv[1]) if sys.argv[1:] else 0), list[float | None]()
    with tempfile.TemporaryDirectory() as folder:
        for name, count in COUNTS.items():
            _prepare(name, root := Path(folder, name))
            times += _plant_in(root, count, random)
    print(f"found {sum(each is not None for each in times)} of {len(times)}")


if __name__ == "__main__":
    main()
