"""The maps of rgblink, as its releases lay them out."""

import pytest

from cartsmith.rom import read_map

NEW = """\
SUMMARY:
\tROM0: 16 bytes used / 16368 free

ROM0 bank #0:
\tEMPTY: $0000-$014f ($0150 bytes)
\tSECTION: $0150-$015f ($0010 bytes) ["a \\"quoted\\" name"]
\t         $0150 = Start
\t         $0154 = Start.loop
\t         $015a = Wait

ROMX bank #2:
\tSECTION: $4000-$4001 ($0002 bytes) ["far"]
\t         $4000 = Far
\tSECTION: $4002 ($0000 bytes) ["nothing"]
"""
OLD = """\
ROM Bank #0 (HOME):
  SECTION: $0150-$015F ($0010 bytes) ["code"]
           $015A = Wait
           $0150 = Start
           $0154 = Start.loop
           $0156 = !0
    SLACK: $3FF0 bytes

ROM Bank #2:
  SECTION: $4000-$4001 ($0002 bytes) ["far"]
           $4000 = Far
"""


@pytest.mark.parametrize("text", [NEW, OLD, NEW.replace("\n", "\r\n")])
def test_banks_and_sizes_are_read(tmp_path, text):
    (tmp_path / "game.map").write_bytes(text.encode())
    regions = [region for region in read_map(tmp_path / "game.map").regions if region.used]
    assert {region.name: region.used for region in regions} == {"ROM0": 16, "ROM2": 2}
    sizes = {each.name: each.size for region in regions for each in region.symbols}
    assert sizes.items() >= {"Start": 10, "Wait": 6, "Far": 2}.items()
