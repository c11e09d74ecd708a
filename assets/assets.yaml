# docs/art.md gives each sheet's tile order. The pictures are indexed PNGs whose entries, in fours,
# are the palettes, each from its lightest colour to its darkest.
cells:
  kind: tiles
  max_palettes: 5
  keep_palette_order: true
cells_contrast:
  kind: tiles
  max_palettes: 5
  keep_palette_order: true
font:
  kind: font
  max_palettes: 1
  keep_palette_order: true
status:
  kind: tiles
  max_palettes: 2
  keep_palette_order: true
cursor:
  kind: sprites
  frame: 8x8
  unique: false
  max_palettes: 1
  keep_palette_order: true
title:
  kind: map
  flips: false
  max_tiles: 190
  keep_palette_order: true
