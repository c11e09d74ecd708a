"""Drives a page of `cartsmith web` in a real Chromium. Time is the test's, so no test waits."""

import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest
from PIL import Image

CHROMIUM = next(
    filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
)
DESKTOP = {"viewport": {"width": 1280, "height": 720}}
PHONE = {"has_touch": True, "is_mobile": True, "device_scale_factor": 3}
UPRIGHT = {"viewport": {"width": 390, "height": 750}, **PHONE}
ON_ITS_SIDE = {"viewport": {"width": 844, "height": 360}, **PHONE}

_QUIET = "background-networking component-update quic sync"
# `refresh(count, hertz)` stands in for the screen.
_OWN_REFRESH = """
let waiting = [], now = 0;
window.requestAnimationFrame = (callback) => waiting.push(callback);
window.isRunning = () => waiting.length > 0;
window.refresh = (count, hertz) => {
  while (count--) { now += 1000 / hertz; waiting.splice(0).forEach((callback) => callback(now)); }
};
"""
_PIXELS = """() => [...document.getElementById("screen").getContext("2d")
    .getImageData(0, 0, 160, 144).data].map((byte) => String.fromCharCode(byte)).join("")"""


@contextmanager
def chromium():
    if CHROMIUM is None:
        pytest.skip("Chromium is not installed")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        flags = [f"--disable-{name}" for name in _QUIET.split()]
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=flags)


class Tab:
    def __init__(self, context, file, *, script="", own_refresh=True):
        self.page, self.errors, self.requests = context.new_page(), [], []
        self.frame, self._own_refresh = self.page.main_frame, own_refresh
        self.page.on("pageerror", lambda error: self.errors.append(error))
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.page.add_init_script(_OWN_REFRESH * own_refresh + script)
        self.page.goto(Path(file).as_uri())
        self.frame = self.page.frames[-1]
        self._wait_for_start()
        self._touch = context.new_cdp_session(self.page)

    def reload(self):
        self.page.reload()
        self._wait_for_start()

    def run(self, refreshes, hertz=60):
        self.frame.evaluate(f"refresh({refreshes}, {hertz})")
        assert not self.errors

    def press(self, *keys, refreshes=4):
        for key in keys:
            self.page.keyboard.down(key)
            self.run(refreshes)
            self.page.keyboard.up(key)
            self.run(refreshes)

    def touch(self, *buttons, refreshes=4):
        """A finger on each, all at once. A list of buttons is one finger that slides."""
        paths = [each if isinstance(each, list) else [each] for each in buttons]
        for step in range(max(map(len, paths))):
            points = [self.middle(path[min(step, len(path) - 1)]) for path in paths]
            points = [point | {"id": number} for number, point in enumerate(points)]
            self._send_touch("touchMove" if step else "touchStart", points)
            self.run(refreshes)
        self._send_touch("touchEnd", [])
        self.run(refreshes)

    def middle(self, button):
        box = self.frame.locator(f"[data-button={button}]").bounding_box()
        return {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}

    def click(self, label):
        button = self.frame.get_by_role("button", name=label, exact=True).first
        if not button.is_visible():
            self.frame.locator("#menu").dispatch_event("click")
        # Playwright's own click waits for a refresh of the screen.
        button.dispatch_event("click")

    def download(self, label, folder):
        with self.page.expect_download() as started:
            self.click(label)
        started.value.save_as(file := folder / started.value.suggested_filename)
        return file

    def load_save(self, file):
        self.frame.locator("#save-file").set_input_files(file)
        self.until(f"document.getElementById('notice').innerText.includes({file.name!r})")

    def until(self, condition):
        self.frame.wait_for_function(condition, polling=10)

    @property
    def notice(self):
        return self.frame.locator("#notice p").text_content()

    def screenshot(self):
        pixels = self.frame.evaluate(_PIXELS).encode("latin-1")
        return Image.frombytes("RGBA", (160, 144), pixels).convert("RGB")

    def _send_touch(self, kind, points):
        self._touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    def _wait_for_start(self):
        if self._own_refresh:
            self.until("isRunning()")
