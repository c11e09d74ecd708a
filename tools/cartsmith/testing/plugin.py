"""pytest fixtures for any cartsmith project. docs/reference/pytest.md is the manual.

pytest loads this in every project of the environment, so the build is imported only on use.
"""

from __future__ import annotations

import ctypes
import re
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import pytest

from cartsmith.base.errors import CartsmithError
from cartsmith.emulator.console import Console, EmulatorMissing, Model
from cartsmith.emulator.game import TARGETS_OF, Game
from cartsmith.emulator.recording import read_recording
from cartsmith.testing import emulators
from cartsmith.testing.emulators import Emulator

if TYPE_CHECKING:
    from cartsmith.emulator.fuzz import Results
    from cartsmith.emulator.watchdog.console import Invariant
    from cartsmith.project import Built

_PROJECT_OPTION = "cartsmith_project"
_MESSAGES_SHOWN, _FUZZ_FRAMES = 50, 20_000
_BOOTED = pytest.StashKey[tuple[list[Console], Path]]()


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addini(_PROJECT_OPTION, "the cartsmith project's folder, from pytest's root", default="")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(
    item: pytest.Item, call: pytest.CallInfo[None]
) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    """Skips a test whose emulator is missing, and keeps the screens and messages of a failure."""
    report = yield
    if call.excinfo is not None and isinstance(call.excinfo.value, EmulatorMissing):
        problem = call.excinfo.value.problems[0]
        report.outcome = "skipped"
        line = (item.location[1] or 0) + 1
        report.longrepr = (str(item.path), line, f"{problem.cause} ({problem.hint})")
    elif report.failed and _BOOTED in item.stash:
        consoles, folder = item.stash[_BOOTED]
        for number, booted in enumerate(consoles, 1):
            if not booted.closed:
                picture = folder / f"screen-{number}-{booted.model}.png"
                booted.screenshot().save(picture)
                report.sections.append((f"screen at frame {booted.frame}", str(picture)))
            if messages := getattr(booted, "messages", None):
                shown = messages[-_MESSAGES_SHOWN:]
                title = f"last {len(shown)} messages of the game on the {booted.model}"
                report.sections.append((title, "\n".join(shown)))
    return report


@contextmanager
def _plain_failure() -> Iterator[None]:
    """A compiler's message reads better without a Python traceback above it."""
    try:
        yield
    except CartsmithError as error:
        raise pytest.fail.Exception(str(error), pytrace=False) from None


def _project(config: pytest.Config) -> Path:
    return config.rootpath / str(config.getini(_PROJECT_OPTION))


@pytest.fixture(scope="session")
def cartridge(pytestconfig: pytest.Config) -> Built:
    """The project's ROMs, brought up to date. `.roms` maps each target to its file."""
    from cartsmith.project import build

    with _plain_failure():
        return build(_project(pytestconfig))


@pytest.fixture(scope="session")
def host_library(pytestconfig: pytest.Config) -> ctypes.CDLL:
    """The `host` sources of cart.yaml, built for this computer and loaded."""
    from cartsmith.project import build

    with _plain_failure():
        library = build(_project(pytestconfig), rom=False, host=True).library
        if library is None:
            raise CartsmithError("cart.yaml has no `host` section", hint="list its C under `host`")
    return ctypes.CDLL(str(library))


@pytest.fixture(scope="session")
def shared_library(
    pytestconfig: pytest.Config, tmp_path_factory: pytest.TempPathFactory
) -> Callable[..., ctypes.CDLL]:
    """shared_library(*c_files, includes=(), defines={}): builds and loads a fresh copy."""
    from cartsmith.toolchain.compile.host import SHARED_LIBRARY_SUFFIX, build_shared_library

    root = _project(pytestconfig)

    def build(
        *sources: Path | str,
        includes: Iterable[Path | str] = (),
        defines: Mapping[str, object] | None = None,
    ) -> ctypes.CDLL:
        output = tmp_path_factory.mktemp("library") / f"library{SHARED_LIBRARY_SUFFIX}"
        files, folders = [root / s for s in sources], [root / i for i in includes]
        with _plain_failure():
            build_shared_library(files, folders, defines or {}, output)
        return ctypes.CDLL(str(output))

    return build


@pytest.fixture(scope="session")
def _silence(pytestconfig: pytest.Config) -> tuple[str, ...]:
    """cart.yaml's. A test that names its own ROM needs no project."""
    from cartsmith.project.request import BuildRequest

    try:
        return BuildRequest(_project(pytestconfig)).plan.cart.silence
    except CartsmithError:
        return ()


@pytest.fixture
def boot(request: pytest.FixtureRequest, tmp_path: Path) -> Iterator[Callable[..., Console]]:
    """boot(model="dmg", emulator="watchdog", rom=None, sram=None, noise=None): a console."""
    consoles: list[Console] = []
    request.node.stash[_BOOTED] = consoles, tmp_path

    def switch_on(
        model: Model = "dmg",
        *,
        emulator: Emulator = "watchdog",
        rom: Path | str | None = None,
        sram: bytes | None = None,
        noise: int | None = None,
    ) -> Console:
        if rom is None:
            roms = request.getfixturevalue("cartridge").roms
            targets = [target for target in TARGETS_OF.get(model, roms) if target in roms]
            if not targets:
                pytest.skip(f"no target of cart.yaml runs on a {model}")
            rom = roms[targets[0]]
        consoles.append(
            booted := emulators.boot(rom, model, emulator=emulator, sram=sram, noise=noise)
        )
        if silence := getattr(booted, "silence", None):
            silence(request.getfixturevalue("_silence"))
        return booted

    yield switch_on
    for booted in consoles:
        booted.close()


@pytest.fixture
def replay(pytestconfig: pytest.Config, boot: Callable[..., Console]) -> Callable[..., Console]:
    """replay(file, emulator="watchdog", until=None, invariant=None): a console, after the file."""

    def play(
        file: Path | str,
        *,
        emulator: Emulator = "watchdog",
        rom: Path | str | None = None,
        until: int | None = None,
        invariant: Invariant | None = None,
    ) -> Console:
        with _plain_failure():
            recording = read_recording(_project(pytestconfig) / file)
        booted = boot(recording.model or "dmg", emulator=emulator, rom=rom)
        if invariant:
            if not (watch := getattr(booted, "watch", None)):
                pytest.fail("only the watchdog checks an invariant", pytrace=False)
            watch(invariant)
        booted.replay(recording, until=until)
        return booted

    return play


@pytest.fixture
def fuzz(request: pytest.FixtureRequest) -> Callable[..., Results]:
    """fuzz(invariant=None, frames=20_000, seed=0, inputs=(), rom=None): fails on any finding."""
    root = _project(request.config)

    def play(
        invariant: Invariant | None = None,
        *,
        frames: int = _FUZZ_FRAMES,
        seed: int = 0,
        inputs: Iterable[Path | str] | Path | str = (),
        rom: Path | str | None = None,
    ) -> Results:
        from cartsmith.emulator.fuzz import Settings, fuzz_game
        from cartsmith.emulator.fuzz.folder import FuzzFolder, recordings_under
        from cartsmith.project.debug_info import read_cartridge

        roms = [Path(rom)] if rom else request.getfixturevalue("cartridge").roms.values()
        files = [inputs] if isinstance(inputs, Path | str) else inputs
        with _plain_failure():
            game = Game(tuple(map(read_cartridge, roms)), request.getfixturevalue("_silence"))
            starts = [*(read_recording(root / file) for file in files), *recordings_under(root)]
            results = fuzz_game(game, Settings(frames, None, seed, invariant=invariant), starts)
            folder = FuzzFolder.of(game, "tests", re.sub(r"[^\w-]+", "_", request.node.name))
            if problems := folder.write(results):
                raise CartsmithError(problems)
        return results

    return play


@pytest.fixture(params=["dmg", "cgb"])
def console(request: pytest.FixtureRequest, boot: Callable[..., Console]) -> Console:
    """The project's cartridge, just switched on. The test runs as a DMG and as a CGB."""
    return boot(request.param)
