# yaml-language-server: $schema=../build/assets.schema.json
# Each entry is a file here. It gives labels such as lake_tiles, and constants in NAME.inc.
# After a build, build/generated has both.

# The background has 256 tiles and 8 palettes. These three divide them up.
lake:
  kind: map
  max_tiles: 128
  max_palettes: 6
logo:
  kind: map
  base_tile: 128
  max_tiles: 64
  base_palette: 6
  max_palettes: 1
font:
  kind: font
  characters: " 0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ!/:"
  base_tile: 192
  base_palette: 7

# Sprites have 128 tiles and 8 palettes of their own.
boat:
  kind: sprites
  frame: 24x24         # The cat watches, and then smiles.
items:
  kind: sprites
  frame: 8x8           # Two frames of a star, two of a splash, and a heart.
  share_tiles: boat    # So one load serves all sprites.

# Hear one with `cartsmith wav chime`.
begin: {kind: sound, notes: "duty=25 fade=2 d5:5 a5 f#5 fade=3 d6:16"}
chime: {kind: sound, notes: "pulse2 fade=1 a5:3 d6 fade=2 a6:10"}
splash: {kind: sound, notes: "noise volume=10 fade=1 n28:3 fade=3 n14:20"}
lullaby:
  kind: sound
  notes: |
    pulse1 duty=25 fade=3     a5:14 f#5 g5 e5 fade=6 d5:40
    pulse2 volume=8 fade=5    d4:28 a3 d4:40
