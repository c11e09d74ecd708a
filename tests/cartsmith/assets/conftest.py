import pytest

from tests.cartsmith.toolchain.game import toolchain_named


@pytest.fixture(params=["sdcc", "gbdk"])
def either_toolchain(request, monkeypatch):
    """The test runs once with each toolchain as the one that builds."""
    toolchain_named(request.param)
    monkeypatch.setenv("CARTSMITH_TOOLCHAIN", request.param)
