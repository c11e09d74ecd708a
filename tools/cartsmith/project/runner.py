"""Runs a project's steps without doit, for `cartsmith build` and for tests."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from cartsmith.base.cores import core_count
from cartsmith.base.errors import CartsmithError, Problem
from cartsmith.project.builder import Builder, withdraw_roms
from cartsmith.project.cart import load_cart
from cartsmith.project.plan import Plan
from cartsmith.project.progress import Progress
from cartsmith.project.sources import BUILD_FOLDER
from cartsmith.project.step import EXTRAS, PROFILES, RUNS_AFTER, Group, Step
from cartsmith.rom import Target


@dataclass(frozen=True)
class Built:
    """What was asked for: a ROM for each target, with .sym and .map beside it; the library."""

    roms: dict[Target, Path]
    library: Path | None


def build(
    root: Path | str,
    *,
    build_dir: Path | str | None = None,
    defines: Mapping[str, object] | None = None,
    profile: str = PROFILES[0],
    rom: bool = True,
    host: bool = False,
) -> Built:
    """Brings the project in `root` up to date, silently, or raises CartsmithError.

    `defines` adds to cart.yaml's, and a value of None removes one; give each such variant a
    `build_dir` of its own. Any number of processes may call this at once: they share the work.
    """
    folder = Path(build_dir).resolve() if build_dir else None
    plan = make_plan(Path(root), profile, folder, defines)
    goals = [group for group, wanted in ((Group.LINK, rom), (Group.HOST, host)) if wanted]
    run(Builder(plan, Progress(quiet=True)), goals)
    roms = {header.target: path for path, header in plan.roms.items()}
    return Built(roms if rom else {}, plan.library if host else None)


def make_plan(
    root: Path,
    profile: str,
    build_dir: Path | None = None,
    defines: Mapping[str, object] | None = None,
) -> Plan:
    build_dir = build_dir or root.resolve() / BUILD_FOLDER
    with no_rom_after_failure(build_dir):
        return Plan(load_cart(root), build_dir, profile, defines)


def run(builder: Builder, goals: Iterable[Group], jobs: int | None = None) -> None:
    """Runs the goals' steps and those before them, `jobs` at a time."""
    plan, goals = builder.plan, list(goals)
    if Group.HOST in goals and plan.cart.host is None:
        raise no_host_error(plan)
    for stage in _stages(goals):
        steps = [step for step in plan.steps if step.group in stage]
        with no_rom_after_failure(plan.build_dir, stage):
            _update_all(builder, [step for step in steps if not builder.is_current(step)], jobs)


def no_host_error(plan: Plan) -> CartsmithError:
    return CartsmithError(
        "there is no 'host' key, so no library to build",
        file=plan.cart.file,
        hint="name the portable C, as in `host: {sources: [src/core]}`",
    )


@contextmanager
def no_rom_after_failure(build_dir: Path, groups: Iterable[Group] = Group) -> Iterator[None]:
    """Also turns a full disk, or any other failure of the system, into a CartsmithError."""
    try:
        yield
    except (CartsmithError, OSError) as error:
        if set(groups) - set(EXTRAS):
            with suppress(OSError):
                withdraw_roms(build_dir)
        if isinstance(error, CartsmithError):
            raise
        cause = error.strerror or str(error)
        raise CartsmithError(cause, file=error.filename or build_dir) from error


def _stages(goals: Iterable[Group]) -> list[set[Group]]:
    """The goals and all that they need, as sets that can each run at once."""
    depths: dict[Group, int] = {}

    def depth(group: Group) -> int:
        depths[group] = max((depth(earlier) + 1 for earlier in RUNS_AFTER[group]), default=0)
        return depths[group]

    deepest = max(map(depth, goals), default=-1)
    return [{group for group in depths if depths[group] == level} for level in range(deepest + 1)]


def _update_all(builder: Builder, steps: list[Step], jobs: int | None) -> None:
    """After a failure, starts no more steps, and raises the problems of all that had started."""
    if not steps:
        return
    from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait

    pool = ThreadPoolExecutor(jobs or core_count())
    try:
        futures = [pool.submit(builder.update, step) for step in steps]
        wait(futures, return_when=FIRST_EXCEPTION)
    finally:
        pool.shutdown(cancel_futures=True)
    problems: list[Problem] = []
    for error in (future.exception() for future in futures if not future.cancelled()):
        if isinstance(error, CartsmithError):
            problems += error.problems
        elif error is not None:
            raise error
    if problems:
        raise CartsmithError(dict.fromkeys(problems))
