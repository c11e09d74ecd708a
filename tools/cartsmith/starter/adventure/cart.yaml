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
