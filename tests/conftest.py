import os
import tempfile
from pathlib import Path

import pytest
import yaml

from cartsmith.base.files.atomic import write_if_changed
from cartsmith.project import build
from minesweeper.cartridge.controls import Cartridge
from minesweeper.native.binding import SRAM_SIZE
from minesweeper.native.core import default_core
from tests.battery import power_on
from tests.browser import DESKTOP, chromium
from tests.cartsmith.toolchain.game import toolchain_named
from tests.skips import SkipCheck

# No test downloads GBDK, but from a server of its own.
os.environ["CARTSMITH_OFFLINE"] = "1"
pytest.register_assert_rewrite("tests.play")


def pytest_addoption(parser):
    about = "fail if a test is skipped for a reason that FILE does not list"
    parser.addoption("--expected-skips", type=Path, metavar="FILE", help=about)


def pytest_configure(config):
    """The tests share an object cache of their own, which their worker processes inherit."""
    if not hasattr(config, "workerinput"):
        folder = tempfile.TemporaryDirectory(prefix="objects-", ignore_cleanup_errors=True)
        config.add_cleanup(folder.cleanup)
        os.environ["CARTSMITH_OBJECT_CACHE"] = folder.name
        if listing := config.getoption("expected_skips"):
            config.pluginmanager.register(SkipCheck(listing))


@pytest.fixture
def core():
    """The C core, just switched on with empty battery RAM."""
    library = default_core()
    power_on(library, bytes(SRAM_SIZE))
    return library


@pytest.fixture
def switch_on(boot):
    """Takes `boot`'s arguments, and gives the game past its title screen."""

    def start(*arguments, **options):
        cart = Cartridge(boot(*arguments, **options))
        if forbid := getattr(cart.console, "forbid", None):
            forbid("sprite-over-window")
        cart.pass_title()
        return cart

    return start


@pytest.fixture(params=["dmg", "cgb"])
def cart(request, switch_on):
    """The game on its first board. The test runs as a DMG and as a CGB."""
    return switch_on(request.param)


@pytest.fixture(scope="session")
def twin_rom(pytestconfig):
    """The cartridge built with the C twins in place of the assembly."""
    root = pytestconfig.rootpath
    cart = yaml.safe_load((root / "gb/cart.yaml").read_text())
    cart["sources"].remove("gb/asm")
    del cart["defines"]["MS_USE_ASM"]
    files = [root / "levels.yaml", *root.glob("assets/*"), *root.glob("gb/*/*")]
    copies = {path.relative_to(root): path.read_bytes() for path in files}
    copies[Path("gb/cart.yaml")] = yaml.safe_dump(cart).encode()
    # Under build/, so that all test processes share one build and the next run reuses it.
    project = root / "build/twin"
    for stale in project.glob("gb/*/[!.]*"):
        if stale.relative_to(project) not in copies:
            stale.unlink(missing_ok=True)
    for name, content in copies.items():
        write_if_changed(project / name, content)
    return build(project).roms["dual"]


@pytest.fixture(params=["sdcc", "gbdk"])
def on_each_toolchain(request, monkeypatch):
    """The test's builds, in any process, use SDCC and then GBDK."""
    toolchain_named(request.param)
    monkeypatch.setenv("CARTSMITH_TOOLCHAIN", request.param)


@pytest.fixture(scope="module")
def _chromium():
    with chromium() as browser:
        yield browser


@pytest.fixture
def browser(_chromium):
    """browser(**device): a new profile, with storage of its own."""
    contexts = []

    def profile(**device):
        contexts.append(_chromium.new_context(**(device or DESKTOP)))
        return contexts[-1]

    yield profile
    for context in contexts:
        context.close()
