"""Plants bugs in a copy of gb/core, one at a time, and counts how many the tests catch."""

import argparse
import hashlib
import queue
import tempfile
from collections import Counter
from collections.abc import Generator, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

from cartsmith import yamlfile
from cartsmith.base.cores import core_count
from cartsmith.base.errors import CartsmithError, run_command
from tests.mutation.mutants import Mutant, mutants_of
from tests.mutation.workshop import CORE, Fate, Verdict, Workshop

PROJECT = Path(__file__).parents[2]
EXPLANATIONS = Path(__file__).with_name("survivors.yaml")
REQUIRED_SHARE = 0.95
DEFAULT_COUNT = 300

_CAUGHT = (Fate.FAILED, Fate.CRASHED, Fate.HUNG)


def sample(core: Path, seed: int, count: int, only: str = "") -> list[Mutant]:
    """Ordered by a hash of the change, so that editing the core keeps most of a sample."""
    mutants = [
        mutant
        for path in sorted(core.glob("*.c"))
        for mutant in mutants_of(path.name, path.read_text(encoding="utf-8"))
        if only in mutant.change
    ]
    mutants.sort(key=lambda mutant: hashlib.sha256(f"{seed} {mutant.change}".encode()).digest())
    return mutants[:count]


def judge_all(
    project: Path, mutants: Iterable[Mutant], tests: Sequence[Path], cores: int, scratch: Path
) -> Generator[Verdict, None, None]:
    idle: queue.SimpleQueue[Workshop] = queue.SimpleQueue()
    for number in range(cores):
        idle.put(Workshop(project, scratch / str(number)))
    catches: Counter[tuple[str, Path | None]] = Counter()

    def time_test(test: Path) -> float:
        workshop = idle.get()
        try:
            return workshop.time_without_mutant(test)
        finally:
            idle.put(workshop)

    def judge(mutant: Mutant) -> Verdict:
        def promise(test: Path) -> float:
            namesake = test.stem == f"test_{Path(mutant.file).stem}"
            return (1 + 10 * (catches[mutant.file, test] + namesake)) / seconds[test]

        workshop = idle.get()
        try:
            ordered = sorted(tests, key=promise, reverse=True)
            verdict = workshop.judge(mutant, {test: seconds[test] for test in ordered})
        finally:
            idle.put(workshop)
        catches[mutant.file, verdict.test] += 1
        return verdict

    pool = ThreadPoolExecutor(cores)
    try:
        seconds = dict(zip(tests, pool.map(time_test, tests), strict=True))
        print(*(f"{test.name}: {seconds[test]:.1f} s" for test in tests), sep="\n", flush=True)
        yield from pool.map(judge, mutants)
    finally:
        pool.shutdown(cancel_futures=True)


def read_explanations(path: Path) -> dict[str, str]:
    """Why each known survivor cannot be caught, by `Mutant.change`."""
    with yamlfile.read(path) as root:
        entries = [item.fields("why", "mutants") for item in root.items(required=False)]
        return {
            change.text(): entry["why"].text()
            for entry in entries
            for change in entry["mutants"].items()
        }


def summarise(verdicts: Sequence[Verdict], explanations: Mapping[str, str]) -> tuple[str, bool]:
    """The report, and whether enough were caught. An explained survivor is still a survivor."""
    fates = Counter(verdict.fate for verdict in verdicts)
    caught = sum(fates[fate] for fate in _CAUGHT)
    counted = caught + fates[Fate.SURVIVED]
    if not counted:
        raise CartsmithError("no mutant changed the library")
    survivors = [verdict.mutant for verdict in verdicts if verdict.fate == Fate.SURVIVED]
    lines = [
        f"survivor at line {mutant.line} of {mutant.change}\n"
        f"  {explanations.get(mutant.change, f'NOT EXPLAINED in {EXPLANATIONS.name}')}"
        for mutant in survivors
    ]
    lines += [f"{fates[fate]:5} {fate}" for fate in Fate]
    lines.append(f"caught {caught} of {counted} ({caught / counted:.1%})")
    explained = all(mutant.change in explanations for mutant in survivors)
    return "\n".join(lines), explained and caught >= REQUIRED_SHARE * counted


def main(argv: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m tests.mutation.runner", description=__doc__)
    parser.add_argument("--cores", type=int, default=core_count())
    parser.add_argument("--count", type=int, default=DEFAULT_COUNT, help="how many mutants to try")
    parser.add_argument("--seed", type=int, default=0, help="chooses the sample")
    parser.add_argument("--only", default="", metavar="TEXT", help="a file name, or part of a line")
    options = parser.parse_args(argv)
    if min(options.cores, options.count) < 1:
        parser.error("--cores and --count are at least 1")

    explanations = read_explanations(EXPLANATIONS)
    mutants = sample(PROJECT / CORE, options.seed, options.count, options.only)
    if not mutants:
        parser.error(f"no mutant has {options.only!r}")
    tests = sorted(
        path.relative_to(PROJECT) for path in (PROJECT / "tests" / CORE).glob("test_*.py")
    )
    print(f"Timing {len(tests)} test files, then trying {len(mutants)} mutants.", flush=True)
    verdicts: list[Verdict] = []
    with (
        tempfile.TemporaryDirectory(prefix="mutants-") as scratch,
        closing(judge_all(PROJECT, mutants, tests, options.cores, Path(scratch))) as judged,
    ):
        for verdict in judged:
            verdicts.append(verdict)
            mutant, test = verdict.mutant, f" in {verdict.test.name}" if verdict.test else ""
            place = f"{mutant.file}:{mutant.line}"
            print(
                f"{len(verdicts):4} {place}: {verdict.fate}{test}: {mutant.after.strip()}",
                flush=True,
            )
    report, passed = summarise(verdicts, explanations)
    print(report)
    return 0 if passed else 1


if __name__ == "__main__":
    raise SystemExit(run_command(main))
