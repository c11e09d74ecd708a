"""What the fuzzer found and how far it got, which the terminal and the page show alike."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cartsmith.base.errors import display_path
from cartsmith.base.text.textfile import decode
from cartsmith.emulator.fuzz.coverage import Coverage, coverage_of
from cartsmith.emulator.fuzz.folder import FuzzFolder
from cartsmith.emulator.game import Game
from cartsmith.emulator.watchdog.timeline import FRAME_DOTS

_MOST_NAMES = 30


@dataclass(frozen=True)
class Listing:
    """Each of `lines` has its text, and its state: `run`, `unrun`, `faulty` or none."""

    name: str
    reached: int
    count: int
    lines: list[tuple[str, str]]


@dataclass(frozen=True)
class Fuzzed:
    facts: list[tuple[str, str]]
    findings: list[tuple[str, bytes | None]]
    """The text of each, and its screen."""
    listings: list[Listing]


def facts(
    coverage: Coverage,
    instructions: int,
    slowest: Sequence[Any] | None,
    folder: FuzzFolder,
    most_names: int | None = _MOST_NAMES,
) -> Iterator[tuple[str, str]]:
    """`slowest` has the dots, the frame and the model."""
    if count := coverage.line_count:
        reached = coverage.reached_count
        yield "Reached", f"{reached:,} of {count:,} lines of code ({reached * 100 // count}%)"
    else:
        yield "Reached", f"{instructions:,} instructions"
    if names := coverage.never_entered:
        shown = names[:most_names]
        more = f", and {len(names) - len(shown):,} more in the report" * (shown != names)
        yield "Never entered", ", ".join(shown) + more
    if slowest:
        dots, frame, model = slowest
        frames = dots / FRAME_DOTS
        work = f"{frames:.0%} of a frame's time" if frames < 2 else f"{frames:,.1f} frames' time"
        where = f"frame {frame} of {display_path(folder.slowest_file)}"
        yield "Slowest frame", f"{work}, on a {model.upper()}: {where}"


def last_fuzzing(game: Game, root: Path) -> Fuzzed | None:
    """None unless this very ROM has been fuzzed."""
    folder = FuzzFolder.of(game)
    if (results := folder.read()) is None:
        return None
    coverage = coverage_of(game.cartridges[0].debug, set(results["reached"]))
    rows = facts(coverage, len(results["reached"]), results["slowest"], folder, None)
    return Fuzzed(
        [("Played", f"{results['frames']:,} frames"), *rows],
        [(text, _content(folder.path / picture)) for text, picture in results["findings"]],
        [_listing(file, lines, root, results["faulty"]) for file, lines in coverage.files.items()],
    )


def _listing(file: Path, lines: dict[int, bool], root: Path, faulty: list[list[Any]]) -> Listing:
    texts = decode(_content(file) or b"").removesuffix("\n").split("\n")
    name = file.relative_to(root) if file.is_relative_to(root) else file
    states = {number: "run" if has_run else "unrun" for number, has_run in lines.items()}
    states |= {
        number: "faulty" for other, number in faulty if other == file.name and number in lines
    }
    rows = [(text, states.get(number, "")) for number, text in enumerate(texts, 1)]
    return Listing(name.as_posix(), sum(lines.values()), len(lines), rows)


def _content(file: Path) -> bytes | None:
    with suppress(OSError):
        return file.read_bytes()
    return None
