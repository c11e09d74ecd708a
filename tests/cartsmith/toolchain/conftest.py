import pytest

from tests.cartsmith.toolchain.game import toolchain_named


@pytest.fixture(scope="session", params=["sdcc", "gbdk"])
def toolchain(request):
    return toolchain_named(request.param)


@pytest.fixture(scope="session")
def sdcc():
    return toolchain_named("sdcc")
