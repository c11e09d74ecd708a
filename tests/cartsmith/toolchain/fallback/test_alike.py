"""Programs that must leave the same results in memory on cartsmith's runtime as on GBDK's.

Each `RESULT(value, recorded)` in programs/alike carries the value that GBDK 4.5.0 gave.
"""

import struct
from functools import cache

import pytest

from tests.cartsmith.toolchain.game import (
    DONE,
    MAX_FRAMES,
    PROGRAMS,
    build,
    running,
    toolchain_named,
)

ALIKE = PROGRAMS / "alike"
NAMES = sorted(source.stem for source in ALIKE.glob("*.c"))
MOVED = ("-Wl-g.STACK=0xD000", "-Wl-g_shadow_OAM=0xC100", "-Wl-b_DATA=0xC1A0")
WARNS = {"ignored_formats"}
RESULT = struct.Struct("<3H")
FRAMES_AFTER_THE_END = 10


def moving_flags(toolchain):
    if toolchain.name == "gbdk" and toolchain.version < "4.5":
        return (*MOVED, "-Wl-g.refresh_OAM=0xFFC0")
    return (*MOVED, "-Wl-b_HRAM=0xFFC0")


def run_program(toolchain, folder, name):
    """Each result as (line, value, recorded), and the link's warnings."""
    sources = [ALIKE / "results.h", *sorted(ALIKE.glob(f"{name}.*"))]
    files = {source.name: source.read_text() for source in sources}
    flags = moving_flags(toolchain) if name == "assembly" else ()
    rom, linked = build(toolchain, folder, files, flags=flags)
    with running(rom, cgb=True) as run:
        for _ in range(MAX_FRAMES):
            run.emulator.tick(1, False)
            if run.read("_done")[0] == DONE:
                break
        else:
            pytest.fail("main() did not finish")
        run.emulator.tick(FRAMES_AFTER_THE_END, False)
        results = run.read("_results", run.read("_result_count")[0] * RESULT.size)
    return list(RESULT.iter_unpack(results)), linked.warnings


@pytest.fixture(scope="module")
def outcome(tmp_path_factory):
    @cache
    def of(toolchain, name):
        return run_program(toolchain, tmp_path_factory.mktemp(name), name)

    return of


@pytest.mark.parametrize("name", NAMES)
def test_the_runtime_gives_the_recorded_results(sdcc, outcome, name):
    results, warnings = outcome(sdcc, name)
    assert results
    assert [result for result in results if result[1] != result[2]] == []
    assert bool(warnings) == (name in WARNS)


@pytest.mark.parametrize("name", NAMES)
def test_gbdk_gives_the_same_results(sdcc, outcome, name):
    gbdk = toolchain_named("gbdk")
    results, _ = outcome(gbdk, name)
    assert results
    # A few results are only for newer releases than the one at hand may be.
    assert set(results) - set(outcome(sdcc, name)[0]) == set()
