# yaml-language-server: $schema=build/cart.schema.json
# Paths count from this folder.
name: "@NAME@"
title: "@TITLE@"
targets: [dual]        # dmg, dual (both consoles; in colour on a CGB) or cgb
mapper: none           # past 32 KiB: MBC5. For saved games, add `ram: 8` and `battery: true`

sources: [src]
assets: assets/assets.yaml

templates:
  - {template: templates/settings.h.j2, data: settings.yaml}

profiles:
  debug:
    defines: {DEBUG: 1}

# C that touches no hardware can also be built for this computer, as the fixture `host_library`.
host:
  sources: [src/core]

# The page of `cartsmith web`. The id keeps players' saves apart from those of other games.
web:
  id: "@ID@"
