import html
import json
import os
import re
import subprocess

import pytest
from PIL import Image

from cartsmith.cli import main
from cartsmith.cli.new import create_project
from cartsmith.rom import read_map
from tests.browser import CHROMIUM
from tests.cartsmith.project.tiny import make_tiny, replace, steps_run
from tests.files import write

BROWSER_FLAGS = """headless disable-gpu disable-quic no-first-run disable-background-networking
disable-component-update disable-sync window-size=520,800 dump-dom"""
TITLE = '<b>{{7*7}}"&\\%s'
PROBE = """<script>
onload = () => {
  const all = selector => [...document.querySelectorAll(selector)];
  const colours = image => {
    const pen = new OffscreenCanvas(image.naturalWidth, image.naturalHeight).getContext("2d");
    pen.drawImage(image, 0, 0);
    const pixels = pen.getImageData(0, 0, image.naturalWidth, image.naturalHeight).data;
    return new Set(new Uint32Array(pixels.buffer)).size;
  };
  document.body.textContent = JSON.stringify({
    title: document.getElementById("title").textContent,
    colours: Object.fromEntries(all("img").map(image => [image.alt, colours(image)])),
    shares: Object.fromEntries(all(".map i").map(block => [
      block.title.split(":")[0],
      block.getBoundingClientRect().width / block.parentNode.getBoundingClientRect().width,
    ])),
    columns: all(".chart svg").map(chart => chart.querySelectorAll("g").length),
    busy: all(".chart g:last-of-type .busy").map(bar => [
      parseFloat(bar.parentNode.textContent.split(": ")[1]),
      100 * bar.getBoundingClientRect().height / bar.closest("svg").getBoundingClientRect().height,
    ]),
    regions: all(".region h3").map(heading => heading.textContent),
    overflow: document.documentElement.scrollWidth - innerWidth,
  });
};
</script>"""


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    root = tmp_path_factory.mktemp("report") / "hello"
    create_project(root)
    replace(root / "cart.yaml", '"HELLO"', f"'{TITLE}'")
    assert main(["report", str(root)]) == 0
    return root


def test_the_page_needs_no_other_file(game):
    page = (game / "build/report.html").read_text(encoding="utf-8")
    assert {link[:5] for link in re.findall(r'(?:src|href)="([^#].*?)"', page)} == {"data:"}
    assert not re.search(r"url\(|@import|<script", page)
    assert html.escape(TITLE).replace("&quot;", "&#34;") in page
    assert steps_run(game, "report") == set()


def test_more_tiles_than_vram_holds_are_not_shown_as_an_overflow(tmp_path):
    create_project(tmp_path)
    Image.new("RGB", (160, 160), "white").save(tmp_path / "assets/spare.png")
    replace(tmp_path / "assets/assets.yaml", "hero:", "spare: {kind: tiles}\nhero:")
    assert main(["report", str(tmp_path)]) == 0
    page = (tmp_path / "build/report.html").read_text(encoding="utf-8")
    assert "Tiles of all assets <b>413</b>" in page
    assert 'class="full"' not in page


def test_a_cgb_game_without_assets(tmp_path):
    root = make_tiny(tmp_path)
    (root / "cart.yaml").write_text("name: a\ntargets: cgb\nsources: main.c")
    (root / "main.c").write_text("void main(void) {}\n")
    assert main(["report", str(root)]) == 0
    page = (root / "build/report.html").read_text(encoding="utf-8")
    assert re.findall(r'<img alt="(.*?)"', page) == ["CGB at boot"]


def test_a_rom_that_locks_the_console_up_still_gets_a_report(tmp_path):
    write(make_tiny(tmp_path), {"src/main.c": 'void main(void) { __asm__(".db 0xD3"); }'})
    replace(tmp_path / "cart.yaml", "[dual, cgb]", "cgb")
    assert main(["report", str(tmp_path)]) == 0
    page = (tmp_path / "build/report.html").read_text(encoding="utf-8")
    assert "locked up" in page
    assert re.search(r"the game crashes in frame \d+: .* \(main\+0\)", page)


@pytest.mark.skipif(CHROMIUM is None, reason="Chromium is not installed")
def test_in_a_browser(game, tmp_path):
    page = tmp_path / "page.html"
    page.write_bytes((game / "build/report.html").read_bytes() + PROBE.encode())
    flags = [f"--{flag}" for flag in BROWSER_FLAGS.split()]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        flags.append("--no-sandbox")
    command = [CHROMIUM, *flags, f"--user-data-dir={tmp_path / 'profile'}", page.as_uri()]
    dom = subprocess.run(command, capture_output=True, text=True, timeout=180, check=True).stdout
    seen = json.loads(html.unescape(re.search(r"<body>(.*)</body>", dom)[1]))

    assert seen["title"] == TITLE
    assert seen["overflow"] <= 0
    assert seen["colours"]["DMG at boot"] == 4 < seen["colours"]["CGB at boot"]
    for name in ("meadow: tiles", "meadow: palettes", "hero: tiles", "hero: palettes"):
        assert seen["colours"][name] >= 3
    assert seen["columns"] == [600, 600]
    for said, drawn in seen["busy"]:
        assert 0 < said == pytest.approx(drawn, abs=0.1)
    regions = read_map(game / "build/hello.map").regions
    assert seen["regions"] == [region.name for region in regions]
    share = seen["shares"]["_meadow_map"]
    assert share * regions[0].capacity == pytest.approx(20 * 18, rel=0.02)
