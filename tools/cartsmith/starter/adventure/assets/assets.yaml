# yaml-language-server: $schema=../build/assets.schema.json
# Each entry is a file here, and NAME.h in C.

# A room for each map in rooms/. Open them in Tiled: land.tsx says which tiles are solid or animated.
rooms:
  kind: world
  maps:                # In this order, so that a new room keeps the numbers in players' saves.
    [rooms/home.tmx, rooms/village.tmx, rooms/forest.tmx, rooms/cave.tmx, rooms/tower.tmx, rooms/*.tmx]
  metatiles: true
  compress: best
  bank: auto
  max_tiles: 152       # The panel and its text have the tiles after these,
  max_palettes: 7      # and the last palette.
  object_types: [spot, door, sign, person, chest, gate, lamp, foe, drop]
  properties:          # Each holds an id of that entry. The build checks them all.
    {name: labels, to: rooms, says: lines, then: lines, needs: items, item: items, foe: foes}
  arrivals: {at: to}   # A door's `at` names an object in its `to` room.
title:  {kind: map, compress: best, bank: auto, max_tiles: 152, max_palettes: 7}
ending: {kind: map, compress: best, bank: auto, max_tiles: 152, max_palettes: 7}

# Sheets, for any spreadsheet. To add a language, add its column to both texts.
lines:  {kind: text, font: font, box: 144x2, placeholders: {item: 80}, bank: auto}
labels: {kind: text, font: font, box: 80x1, pages: 1, bank: auto}
items:  {kind: table, columns: {name: labels, look: uint8_t, heals: 0..9, attack: 0..9}}
foes:
  kind: table
  columns: {look: uint8_t, hp: 1..99, damage: 1..9, speed: 1..8, moves: [wander, chase], drops: items}

font:
  kind: font
  proportional: true
  cell: 8x12
  characters: |2
     !"#$%&'()*+,-./
    0123456789:;<=>?
    @ABCDEFGHIJKLMNO
    PQRSTUVWXYZ[\]^_
    `abcdefghijklmno
    pqrstuvwxyz{|}~à
    áâäçèéêëíîïñòóôö
    ùúûüÀÇÈÉÊÄÖÜÑœß¡
    ¿«»‘’“”…
frame: {kind: tiles, base_tile: 152, base_palette: 7}

# `look`, in the sheets and in things.tsx, counts the frames of things.png from 0.
things: {kind: sprites, frame: 16x16, sprite_size: 8x16, pivot: [0, 0], max_tiles: 128}
hero:   {kind: sprites, frame: 16x16, pivot: [0, 0], share_tiles: things}
blade:  {kind: sprites, frame: 16x16, pivot: [0, 0], share_tiles: things}

# Hear one with `cartsmith wav swing`.
blip:  {kind: sound, notes: "pulse2 volume=6 fade=1 a5:2"}
swing: {kind: sound, notes: "noise volume=9 fade=1 n12:2 n6:6"}
hit:   {kind: sound, notes: "noise fade=1 n28:3 n36:8"}
ouch:  {kind: sound, notes: "duty=25 fade=2 sweep=-4/3 a4:16"}
found: {kind: sound, notes: "duty=25 fade=2 d5:5 f#5 a5 fade=3 d6:20"}
shine:
  kind: sound
  notes: |
    pulse1 duty=25 fade=3  a4:12 d5 e5 f#5:24 e5:12 g5 f#5 e5 fade=6 d5:60
    pulse2 volume=9 fade=4 r:36 d4:36 b3:24 a3:12 fade=6 f#4:60
