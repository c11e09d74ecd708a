# yaml-language-server: $schema=../build/assets.schema.json
# docs/minesweeper/art.md gives each sheet's tile order. The pictures are indexed PNGs whose entries, in fours,
# are the palettes, each from its lightest colour to its darkest. They share bank 3 with the code
# that loads them. The board's small sheets are not compressed: editing one then changes no size
# and no timing, so `play --live` comes back to the same game.
cells:
  kind: tiles
  bank: 3
  max_palettes: 5
  keep_palette_order: true
cells_contrast:
  kind: tiles
  bank: 3
  max_palettes: 5
  keep_palette_order: true
font:
  kind: font
  bank: 3
  compress: gb
  max_palettes: 1
  keep_palette_order: true
status:
  kind: tiles
  bank: 3
  compress: gb
  max_palettes: 2
  keep_palette_order: true
cursor:
  kind: tiles
  bank: 3
  max_palettes: 3
  keep_palette_order: true
title:
  kind: map
  bank: 3
  compress: gb
  flips: false
  max_tiles: 190
  keep_palette_order: true
border:
  kind: sgb_border
  bank: 3
  compress: gb

sound_move:
  kind: sound
  bank: auto
  notes: pulse2 volume=3 fade=1 a5:1
sound_open:
  kind: sound
  bank: auto
  notes: |
    pulse1 duty=25 volume=8 fade=1  g4:2 d5:4
    noise  volume=5 fade=1          n12
sound_flood:
  kind: sound
  bank: auto
  notes: |
    pulse1 duty=25 volume=8 fade=1  g4:3 d5 e5 a5 d6:6
    noise  volume=5 fade=4          n10
sound_flag:
  kind: sound
  bank: auto
  notes: duty=25 volume=11 fade=1 d5:3 b5:4
sound_unflag:
  kind: sound
  bank: auto
  notes: duty=25 volume=8 fade=1 b5:3 d5:4
sound_deny:
  kind: sound
  bank: auto
  notes: duty=25 volume=11 fade=1 d#3:6 d3
sound_select:
  kind: sound
  bank: auto
  notes: pulse2 volume=8 fade=1 g5:3 d6:4
sound_hint:
  kind: sound
  bank: auto
  notes: |
    pulse1 duty=25 volume=8 fade=1  w:5 e6
    pulse2 volume=10 fade=2         a5:10 d6:12
sound_lose:
  kind: sound
  bank: auto
  notes: |
    noise  volume=15 fade=1  n18:4 fade=4 n26:34
    pulse2 volume=10 fade=2  w:38 g3:10 d#3 d3  volume=11 fade=4 c3:40
sound_win:
  kind: sound
  bank: auto
  notes: |
    pulse1 duty=25 volume=11 fade=1  e5:6 g5 e5  fade=2 a5:12  fade=1 c6:6 b5 g5 d6  fade=4 c6:40
    pulse2 volume=10 fade=2          c4:18 f4 g4  volume=11 fade=4 e4:40
sound_title:
  kind: sound
  bank: auto
  notes: |
    pulse1 duty=25 volume=11 fade=1  g4:12 e5:6 d5:12 c5:6  fade=2 a5:18  fade=1 f5:12 a5:6
                                     g5:12 d5:6 f5:12 b5:6  fade=4 c6:40
    pulse2 volume=10 fade=2          c3:18 g3 f3 a3 g3 d3  volume=11 fade=4 c3:40
