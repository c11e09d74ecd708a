# yaml-language-server: $schema=build/cart.schema.json
# Paths count from this folder.
name: "@NAME@"
title: "@TITLE@"
targets: [dual]        # both consoles; in colour on a CGB
mapper: MBC5
ram: 8                 # KiB, for the save
battery: true

sources: [src]
assets: assets/assets.yaml

profiles:
  debug:
    defines: {DEBUG: 1}

# The page of `cartsmith web`. The id keeps players' saves apart from those of other games.
web:
  id: "@ID@"
  about: |
    The lighthouse is dark, and the ferry is due. Ask the keeper what to do.

    A talks, reads and opens. B swings the sword, once you have it.
