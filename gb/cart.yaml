# yaml-language-server: $schema=../build/cart.schema.json
# Paths count from the project's root.
name: minesweeper
title: MINESWEEPER
mapper: MBC5
ram: 8
battery: true
targets: [dual, cgb]
sgb: true

sources: [gb/core, gb/ui, gb/asm]
include: [gb/core, gb/ui]
defines: {MS_USE_ASM: 1}
assets: assets/assets.yaml

templates:
  - {template: gb/templates/ms_limits.h.j2, data: levels.yaml, loader: "minesweeper.levels:template_context"}
  - {template: gb/templates/ms_limits.inc.j2, data: levels.yaml, loader: "minesweeper.levels:template_context"}
  - {template: gb/templates/levels.c.j2, data: levels.yaml, loader: "minesweeper.levels:template_context"}

host:
  sources: [gb/core]

web:
  title: Minesweeper
  about: |
    Open every cell that hides no mine. A number tells how many mines touch it.
    A opens a cell, and B flags it. Start pauses, and Select chooses a level.
