"""Minesweeper's page, played in Chromium."""

import pytest

from cartsmith.cli import main
from minesweeper.cartridge.controls import Cartridge, Display
from minesweeper.engine import Status
from tests.browser import DESKTOP, ON_ITS_SIDE, UPRIGHT, Tab

KEYS = {"start": "Enter", "a": "x", "b": "z", "left": "ArrowLeft", "up": "ArrowUp"}


@pytest.fixture(scope="module")
def page(cartridge, pytestconfig, tmp_path_factory):
    file = tmp_path_factory.mktemp("page") / "minesweeper.html"
    assert main(["web", str(pytestconfig.rootpath), "-o", str(file)]) == 0
    return file


@pytest.mark.parametrize("device", [DESKTOP, UPRIGHT, ON_ITS_SIDE], ids=["keys", "upright", "side"])
def test_play_then_reload_and_resume_and_replay_both(browser, page, replay, tmp_path, device):
    def push(*buttons):
        for button in buttons:
            if device is DESKTOP:
                tab.press(KEYS[button])
            else:
                tab.touch(button)
        tab.run(60)

    def replayed():
        screen = tab.screenshot()
        console = replay(tab.download("Download recording", tmp_path))
        assert console.screenshot() == screen
        return Cartridge(console)

    tab = Tab(browser(**device), page)
    tab.run(90)
    push("start")
    push("left", "up", "a")
    push("start")
    played = replayed()
    assert (played.display, played.game.status) == (Display.MENU, Status.PLAYING)
    assert played.cursor == (3, 3)

    tab.reload()
    tab.run(90)
    push("start")
    push("b")
    resumed = replayed()
    assert (resumed.display, resumed.cursor) == (Display.BOARD, played.cursor)
    assert resumed.state().cells == played.state().cells
    assert [url for url in tab.requests if not url.startswith("blob:")] == [page.as_uri()] * 2
