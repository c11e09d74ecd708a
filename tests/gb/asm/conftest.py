import pytest


@pytest.fixture
def agree(switch_on, twin_rom):
    """Runs a function of a console on both builds, and returns the result that they share."""
    consoles = [switch_on("dmg", rom=rom).console for rom in (None, twin_rom)]

    def run(action):
        in_assembly, in_c = (action(console) for console in consoles)
        assert in_assembly == in_c
        return in_assembly

    return run
