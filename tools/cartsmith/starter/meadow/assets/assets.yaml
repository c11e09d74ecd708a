# yaml-language-server: $schema=../build/assets.schema.json
# Each entry is NAME.png here, and NAME.h in C.
meadow:
  kind: map
hero:
  kind: sprites
  frame: 16x16
  pivot: [0, 0]
