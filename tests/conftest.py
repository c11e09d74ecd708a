import pytest

from minesweeper.binding import SRAM_SIZE
from minesweeper.cartridge import Cartridge
from minesweeper.core import default_core
from tests.battery import power_on

pytest.register_assert_rewrite("tests.play")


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
        cart.pass_title()
        return cart

    return start


@pytest.fixture(params=["dmg", "cgb"])
def cart(request, switch_on):
    """The game in PyBoy, on its first board. The test runs as a DMG and as a CGB."""
    return switch_on(request.param)


@pytest.fixture(scope="session")
def twin_rom(pytestconfig):
    """The cartridge built with the C twins in place of the assembly."""
    from cartsmith.project import build

    root = pytestconfig.rootpath
    return build(root, build_dir=root / "build/twin", defines={"MS_USE_ASM": None}).roms["dual"]
