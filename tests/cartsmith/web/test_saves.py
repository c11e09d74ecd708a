"""The battery in the browser's storage, and as a file."""

import time
from dataclasses import replace

import pytest

from cartsmith.emulator.cartridge import Cartridge, Save
from cartsmith.rom import Mapper
from cartsmith.testing import read_recording
from cartsmith.testing.watchdog import HardwareFault
from tests.browser import Tab
from tests.cartsmith.web.conftest import COUNTER, HEADER

FULL = "Storage.prototype.setItem = () => { throw new DOMException('', 'QuotaExceededError'); };"


@pytest.fixture
def count(tmp_path):
    return lambda tab: tab.download("Download save", tmp_path).read_bytes()[0]


def after_reload(tab):
    tab.reload()
    return tab


def test_it_outlasts_a_reload_and_a_new_version_and_mixes_with_no_other(
    browser, make_page, count, tmp_path
):
    profile = browser()
    tab = Tab(profile, make_page())
    tab.press("x")
    saved = count(tab)
    assert count(after_reload(tab)) == saved > 0
    newer = replace(HEADER, ram_kib=32, version=2)
    assert count(Tab(profile, make_page(header=newer, folder=tmp_path / "v2"))) == saved
    assert count(Tab(profile, make_page("another"))) == 0
    namesake = replace(HEADER, title="ANOTHER")
    assert count(Tab(profile, make_page(header=namesake, folder=tmp_path / "namesake"))) == 0


def test_a_file_is_loaded_and_can_be_undone_and_a_wrong_one_is_refused(
    browser, make_page, count, tmp_path
):
    page = make_page(header=replace(HEADER, ram_kib=32))
    tab = Tab(browser(), page)
    tab.press("x")
    saved, file = count(tab), tmp_path / "<b>old.sav"
    for content in (b"", b"\7" * 8192, b"\7" * 2**20, page.with_suffix(".gb").read_bytes()):
        file.write_bytes(content)
        tab.load_save(file)
        assert "<b>old.sav is not a save" in tab.notice
        assert count(after_reload(tab)) == saved
    file.write_bytes(b"\x63" * 32768)
    tab.load_save(file)
    assert count(tab) == 0x63
    for size in (32768, 5):
        (other := tmp_path / f"{size}.sav").write_bytes(b"\7" * size)
        tab.load_save(other)
    tab.click("OK")
    tab.click("Undo")
    assert count(after_reload(tab)) == saved
    tab.load_save(file)
    assert after_reload(tab).download("Download save", tmp_path).read_bytes() == file.read_bytes()


@pytest.mark.parametrize("choice", ["Use that save", "Keep this game"])
def test_two_tabs_ask_whose_save_stays(browser, make_page, count, choice):
    profile, page = browser(), make_page()
    first, second = Tab(profile, page), Tab(profile, page)
    first.press("x", refreshes=10)
    second.until("document.getElementById('notice').innerText.includes('another tab')")
    second.press("x", refreshes=20)
    counts = {"Use that save": count(first), "Keep this game": count(second)}
    assert count(Tab(profile, page)) == count(first) != count(second)
    second.click(choice)
    assert count(second) == count(Tab(profile, page)) == counts[choice]


@pytest.mark.parametrize("cause", ["a frame", "full storage"])
def test_without_storage_it_plays_and_says_so(browser, make_page, count, tmp_path, cause):
    page = make_page()
    if cause == "a frame":
        allowed = "allow-scripts allow-downloads"
        site = f'<iframe src="{page.name}" sandbox="{allowed}" width="640" height="576"></iframe>'
        (page := tmp_path / "site.html").write_text(site)
    tab = Tab(browser(), page, script=FULL * (cause == "full storage"))
    tab.page.mouse.click(320, 200)
    tab.press("x")
    assert "cannot save" in tab.notice
    saved = count(tab)
    tab.press("Escape", "z")
    assert "crashed" in tab.notice
    assert count(tab) == saved > 0


def test_a_crash_spoils_no_save_and_its_recording_fails_a_test(
    browser, make_page, count, boot, tmp_path
):
    page = make_page()
    tab = Tab(browser(), page)
    tab.press("x")
    saved = count(tab)
    tab.press("z")
    assert "crashed" in tab.notice
    console = boot("cgb", rom=page.with_suffix(".gb"))
    console.allow("sram-left-enabled")
    with pytest.raises(HardwareFault, match="crash"):
        console.replay(tab.download("Download recording", tmp_path))
    assert count(tab) == count(after_reload(tab)) == saved


def test_a_clock_runs_on_while_the_page_is_closed_and_replays(browser, make_page, boot, tmp_path):
    show_seconds = "ld a, #8 | ld (0x4000), a | xor a | ld (0x6000), a | inc a | ld (0x6000), a |"
    program = COUNTER.replace("ld hl, #0xA000 |", f"{show_seconds} ld hl, #0xA000 |")
    page = make_page(header=replace(HEADER, mapper=Mapper.MBC3, rtc=True), program=program)
    cartridge, file = Cartridge.read(page.with_suffix(".gb")), tmp_path / "old.sav"
    three_days_ago = int(time.time()) - 3 * 24 * 60 * 60
    file.write_bytes(
        cartridge.join_save(Save(b"\1" * 8192, bytes((1, 0, 5, 2, 0)), three_days_ago))
    )
    tab = Tab(browser(), page)
    tab.load_save(file)
    tab.page.evaluate("const now = Date.now(); Date.now = () => now + 3600_000")  # As in a pause.
    tab.run(150)
    recording = read_recording(tab.download("Download recording", tmp_path))
    assert recording.clock[2:] == bytes((5, 5, 0))
    console = boot("cgb", rom=cartridge.path)
    console.allow("sram-left-enabled")
    console.replay(recording)
    saved = cartridge.split_save(tab.download("Download save", tmp_path).read_bytes())
    assert saved[:2] == (console.sram(), console.clock) != (console.sram(), recording.clock)
    assert saved.written_at < time.time() + 1800
