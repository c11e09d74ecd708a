# yaml-language-server: $schema=build/cart.schema.json
# Paths count from this folder.
name: "@NAME@"
title: "@TITLE@"
targets: [dual]        # both consoles; in colour on a CGB
mapper: none           # past 32 KiB: MBC5. For saved games, add `ram: 8` and `battery: true`
region: overseas       # A header key that is left out keeps the bytes of the source, which are 0.

toolchain: rgbds       # rgbasm and rgblink alone. The game starts itself, in src/system.asm
sources: [src]         # each .asm file is assembled on its own
include: [src]         # where INCLUDE looks
flags: [-Weverything]  # for rgbasm. A flag for rgblink starts with -Wl
assets: assets/assets.yaml

profiles:
  debug:
    defines: {DEBUG: 1}

# The page of `cartsmith web`. The id keeps players' saves apart from those of other games.
web:
  id: "@ID@"
  about: Catch the stars before they reach the lake. Left and right row, and A rows faster.
