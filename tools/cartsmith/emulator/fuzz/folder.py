"""The fuzzer's files: the recordings that it starts from, and `build/fuzz`, which it writes.

    NAME.txt, NAME.png    a finding's recording, and its screen
    slowest/frame.txt     the recording of the slowest frame
    results.json          what the report shows

A file there that it did not write is left alone.
"""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from typing import Any

from cartsmith.base.errors import CartsmithError, Problem, display_path
from cartsmith.base.files.atomic import write_atomic
from cartsmith.base.files.file_kinds import start_of
from cartsmith.base.files.outputs import Form, Output, write_outputs
from cartsmith.emulator.fuzz import Results
from cartsmith.emulator.fuzz.findings import Finding
from cartsmith.emulator.game import Game
from cartsmith.emulator.recording import Recording, format_recording, read_recording
from cartsmith.rom.header import code_checksum

_STAMP = "Found by cartsmith fuzz"
_MOST_PRESSES_SHOWN = 8


def recordings_under(root: Path) -> Iterator[Recording]:
    """Those of a project: in its `tests`, at any depth, and beside them."""
    for file in sorted([*root.glob("*.txt"), *root.glob("tests/**/*.txt")]):
        with suppress(CartsmithError):  # Any other text.
            yield read_recording(file)


@dataclass(frozen=True)
class FuzzFolder:
    """`stamp` tells this game's recordings from those of other ROMs and variants."""

    path: Path
    checksum: int
    stamp: str

    @staticmethod
    def of(game: Game, *inner: str) -> "FuzzFolder":
        rom = game.cartridges[0]
        name = f"{rom.path.stem} {game.variant}".strip()
        stamp = f"{_STAMP} in {name!a}. Copy this file elsewhere to keep it."
        return FuzzFolder(rom.path.parent.joinpath("fuzz", *inner), code_checksum(rom.image), stamp)

    @property
    def slowest_file(self) -> Path:
        return self.path / "slowest" / "frame.txt"

    @property
    def results_file(self) -> Path:
        return self.path / "results.json"

    def earlier_findings(self) -> Iterator[Recording]:
        for file in self._own_recordings():
            with suppress(CartsmithError):
                yield read_recording(file)

    def read(self) -> dict[str, Any] | None:
        """The last results, if they are about this very ROM."""
        try:
            results: dict[str, Any] = json.loads(self.results_file.read_bytes())
            return results if results["checksum"] == self.checksum else None
        except (OSError, ValueError, KeyError, TypeError):
            return None

    def write(self, results: Results) -> list[Problem]:
        """Replaces what it wrote before. Returns each finding's problem, naming its files."""
        old, files, problems = self._own_recordings(), list[Path](), []
        for finding in results.findings:
            file = next(
                f for f in self._names(finding) if f not in files and (f in old or _is_free(f))
            )
            problem = finding.hit.problem
            write_atomic(file, format_recording(finding.recording, [self.stamp, str(problem)]))
            write_atomic(file.with_suffix(".png"), finding.picture)
            replays = f"{display_path(file)} replays it: {_presses(finding.recording)}"
            problems.append(
                replace(problem, details=(*problem.details, replays, *_remarks(finding)))
            )
            files.append(file)
        for file in set(old) - set(files):
            file.with_suffix(".png").unlink(missing_ok=True)
            file.unlink()
        if slowest := results.slowest:
            text = format_recording(slowest.recording, [self.stamp])
            write_outputs([Output(self.slowest_file, Form("a recording", _is_own), text.encode())])
        summary = {
            "checksum": self.checksum,
            "frames": results.frames,
            "faulty": [(Path(p.file).name, p.line) for p in problems if p.file],
            "findings": [
                (str(p), f.with_suffix(".png").name) for p, f in zip(problems, files, strict=True)
            ],
            "slowest": slowest and (slowest.dots, slowest.frame, slowest.recording.model),
            "reached": sorted(results.reached),
        }
        write_atomic(self.results_file, json.dumps(summary))
        return problems

    def _own_recordings(self) -> list[Path]:
        return [file for file in sorted(self.path.glob("*.txt")) if _is_own(file, self.stamp)]

    def _names(self, finding: Finding) -> Iterator[Path]:
        problem = finding.hit.problem
        place = f"{Path(problem.file).stem}-{problem.line}" if problem.file and problem.line else ""
        stem = re.sub(r"[^\w-]+", "_", f"{problem.check}-{place or ''.join(problem.symbols[-1:])}")
        yield self.path / f"{stem}.txt"
        yield from (self.path / f"{stem}-{number}.txt" for number in count(2))


def _is_own(file: Path, stamp: str = _STAMP) -> bool:
    return file.is_file() and stamp.encode() in start_of(file)


def _is_free(file: Path) -> bool:
    return not (file.exists() or file.with_suffix(".png").exists())


def _remarks(finding: Finding) -> Iterator[str]:
    if lines := finding.other_lines:
        yield f"it does the same at line{'s' * (len(lines) > 1)} {', '.join(map(str, lines))}"
    for hit in finding.before[:1]:
        first = hit.problem
        place = display_path(first.file or "") + f":{first.line}" * bool(first.line)
        yield f"that recording meets another finding on the way: {place} [{first.check}]"


def _presses(recording: Recording) -> str:
    """In a few words, as `start, right+a, a power cut`."""
    steps = [
        "a power cut" if frame in recording.cuts else "+".join(sorted(held))
        for frame, held in recording.changes
        if held or frame in recording.cuts
    ]
    if len(steps) > _MOST_PRESSES_SHOWN:
        cuts = len(recording.cuts)
        steps = [f"{len(steps) - cuts} presses"]
        steps += ["a power cut" if cuts == 1 else f"{cuts} power cuts"] * bool(cuts)
    given = ["a save"] * bool(recording.save) + ["noisy RAM"] * (recording.noise is not None)
    return ", ".join([*given, *steps]) or "no button"
