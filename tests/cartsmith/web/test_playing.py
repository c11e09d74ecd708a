"""The page's speed, picture, sound and controls, in Chromium."""

import io
import json

import pytest
from PIL import Image

from cartsmith.cli import main
from cartsmith.emulator.console import BUTTONS
from cartsmith.rom import Header, Target
from cartsmith.testing import read_recording
from tests.browser import ON_ITS_SIDE, UPRIGHT, Tab
from tests.cartsmith.project.tiny import make_tiny, replace

FRAMES_A_SECOND = 2**22 / 70224
HIDE = """(hidden) => {
    Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
}"""
LISTEN = """
window.heard = [];
const start = AudioBufferSourceNode.prototype.start;
AudioBufferSourceNode.prototype.start = function (when) {
    heard.push([when, this.buffer.duration, Math.max(...this.buffer.getChannelData(0))]);
    start.call(this, when);
};
"""
GAMEPAD = """
window.pad = { buttons: Array.from({ length: 16 }, () => ({ pressed: false })), axes: [0, 0] };
navigator.getGamepads = () => [null, pad];
"""


@pytest.fixture
def recorded(tmp_path):
    return lambda tab: read_recording(tab.download("Download recording", tmp_path))


def presses(recording):
    return [set(held) for _, held in recording.changes if held]


def test_it_starts_by_itself(browser, make_page, recorded):
    tab = Tab(browser(), make_page(), own_refresh=False)
    tab.until("document.getElementById('screen').getContext('2d').getImageData(0,0,1,1).data[3]")
    assert recorded(tab).frames > 0


@pytest.mark.parametrize("hertz", [30, 60, 120, 144])
def test_the_speed_on_any_screen(browser, make_page, recorded, hertz):
    tab = Tab(browser(), make_page())
    tab.run(1 + 10 * hertz, hertz)
    assert recorded(tab).frames == pytest.approx(10 * FRAMES_A_SECOND, abs=1)


def test_it_waits_while_hidden_or_paused_and_lets_go_of_the_keys(browser, make_page, recorded):
    tab = Tab(browser(), make_page())
    tab.page.keyboard.down("ArrowUp")
    tab.run(31)
    tab.page.evaluate(HIDE, True)
    tab.run(600)
    tab.page.evaluate(HIDE, False)
    tab.press("p", refreshes=300)
    tab.press("x", refreshes=15)
    recording = recorded(tab)
    assert recording.frames == pytest.approx(60, abs=2)
    assert [held for _, held in recording.changes] == [{"up"}, set()]


def test_every_key_that_the_page_names_and_the_quickest_tap(browser, make_page, recorded):
    keys = {"ArrowRight": "right", "ArrowLeft": "left", "ArrowUp": "up", "ArrowDown": "down"}
    keys |= {"X": "a", "a": "a", "Shift": "select", "Backspace": "select", "Enter": "start"}
    keys |= {"z": "b", "s": "b"}
    tab = Tab(browser(), make_page(program="_start:: jr _start"))
    said = tab.page.locator("#panel").inner_text()
    tab.page.mouse.click(
        **{k: v + 9 for k, v in tab.page.locator("#mute").bounding_box().items() if k in "xy"}
    )
    for key in keys:
        assert ("Arrows" if key.startswith("Arrow") else key.capitalize()) in said
        tab.page.keyboard.press(key)
        tab.run(5)
    assert presses(recorded(tab)) == [{button} for button in keys.values()]


def test_a_gamepad_and_its_stick(browser, make_page, recorded):
    tab = Tab(browser(), make_page(program="_start:: jr _start"), script=GAMEPAD)
    for number in (15, 14, 12, 13, 1, 0, 8, 9):
        for pressed in ("true", "false"):
            tab.page.evaluate(f"pad.buttons[{number}].pressed = {pressed}")
            tab.run(4)
    for axes in ([0.2, -0.2], [-0.7, 0.7]):
        tab.page.evaluate(f"pad.axes = {axes}")
        tab.run(4)
    assert presses(recorded(tab)) == [*({button} for button in BUTTONS), {"left", "down"}]


@pytest.mark.parametrize("device", [UPRIGHT, ON_ITS_SIDE], ids=["upright", "on its side"])
def test_two_thumbs(browser, make_page, recorded, device):
    tab = Tab(browser(**device), make_page(program="_start:: jr _start"))
    screen, window = tab.page.locator("#screen").bounding_box(), device["viewport"]
    assert screen["height"] > 0.4 * window["height"]
    for button in BUTTONS:
        x, y = tab.middle(button).values()
        assert 0 < x < window["width"] and 0 < y < window["height"]
        assert not (
            0 < x - screen["x"] < screen["width"] and 0 < y - screen["y"] < screen["height"]
        )
        tab.touch(button)
    tab.touch(["right", "up"], "a")
    assert presses(recorded(tab)) == [*({b} for b in BUTTONS), {"right", "a"}, {"up", "a"}]


@pytest.mark.parametrize("scale", [1, 1.25, 3])
def test_pixels_are_sharp_and_square(browser, make_page, scale):
    stripes = """_start:: ldh a, (LY) | cp #144 | jr nz, _start | ld hl, #0x8000
        1$: ld a, #0x55 | ld (hl+), a | bit 4, l | jr z, 1$ | 2$: jr 2$"""
    device = {"viewport": {"width": 601, "height": 555}, "device_scale_factor": scale}
    tab = Tab(browser(**device), make_page(header=Header(target=Target.DMG), program=stripes))
    tab.run(5)
    clip = tab.page.locator("#screen").bounding_box()
    clip |= {"x": clip["x"] + 9, "y": clip["y"] + 9, "width": clip["width"] - 18, "height": 4}
    shown = Image.open(io.BytesIO(tab.page.screenshot(clip=clip))).convert("L")
    row = shown.tobytes()[: shown.width]
    assert set(row) == {0, 255}
    assert len({len(run) for run in row.replace(b"\xff", b" ").split()[1:-1]}) == 1


def test_sound_from_the_first_press_without_gaps_until_muted(browser, make_page):
    tab = Tab(browser(), make_page(), script=LISTEN)
    tab.run(10)
    assert tab.page.evaluate("heard") == []
    tab.page.keyboard.press("ArrowUp")
    tab.until("refresh(1, 60), heard.length")
    heard = tab.page.evaluate("heard.length = 0, refresh(4, 60), heard")
    assert len(heard) >= 2 and all(loudest > 0.1 for _, _, loudest in heard)
    assert heard[-1][0] == pytest.approx(heard[-2][0] + heard[-2][1])
    tab.page.keyboard.press("m")
    assert tab.page.evaluate("heard.length = 0, refresh(30, 60), heard") == []


def test_the_menu_by_keyboard_presses_no_button_of_the_game(browser, make_page):
    tab = Tab(browser(viewport={"width": 640, "height": 576}), make_page())
    tab.page.locator("#menu").focus()
    for key in ("Enter", "Tab", "Tab", "Tab", "Shift+Tab"):
        tab.page.keyboard.press(key)
    assert tab.page.evaluate("document.activeElement.innerText") == "Download save"


def test_full_screen(browser, make_page):
    tab = Tab(browser(), make_page())
    tab.page.keyboard.press("f")
    tab.until("document.fullscreenElement && document.body.classList.contains('is-full')")
    assert not tab.page.locator("#panel").is_visible()


def test_the_authors_text_stays_text(browser, tmp_path):
    about = "</script><img src=x onerror=alert(1)> & {{ 7 }} \"q\" 'é' <!--"
    keys = f"title: '</TITLE><B>&LT'\nweb: {json.dumps({'about': about, 'id': about})}\nname:"
    replace(make_tiny(tmp_path) / "cart.yaml", "name:", keys)
    assert main(["web", str(tmp_path)]) == 0
    tab = Tab(browser(), tmp_path / "build/tiny.html")
    tab.run(5)
    assert tab.page.title() == tab.page.locator("h1").text_content() == "</TITLE><B>&LT"
    assert tab.page.locator("#about").text_content() == about
