# yaml-language-server: $schema=../build/assets.schema.json
# Each entry is a file here, and NAME.h in C.
title:
  kind: map
  compress: gb
  max_tiles: 192       # The font has the tiles after these,
  max_palettes: 7      # and the last palette.
level:
  kind: map
  file: level.tmx      # Open it in Tiled. world.tsx says which tiles are solid.
  metatiles: true
  max_tiles: 192
  max_palettes: 7
font:
  kind: font
  characters: " 0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ!/:"
  base_tile: 192
  base_palette: 7

hero:
  kind: sprites
  file: hero.aseprite  # Its tags are animations. Its slice is the hit box, with the pivot.
  optimize: true       # Stacks objects, for a fourth colour.
berry:
  kind: sprites
  share_tiles: hero

# Hear one with `cartsmith wav jump`.
jump: {kind: sound, notes: "duty=25 fade=1 sweep=+6/2 c4:12"}
pick: {kind: sound, notes: "pulse2 fade=1 b5:3 e6:9"}
ouch: {kind: sound, notes: "noise fade=2 n24:4 n32:16"}
win: {kind: sound, notes: "duty=25 fade=2 g4:7 c5 e5 g5:14 e5:7 fade=4 c6:30"}
