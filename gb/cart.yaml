# Paths count from the project's root.
name: minesweeper
title: MINESWEEPER
mapper: MBC5
ram: 8
battery: true
targets: [dual, cgb]
sgb: true

# Bank 0 has the rules, the board and the interrupts. The portable core gets its banks here; the
# files of gb/ui and gb/asm name their own.
sources:
  - gb/core
  - gb/ui
  - gb/asm
  # Bank 1: the deals and the solver.
  - {path: gb/core/deal.c, flags: [-Wf-bo1]}
  - {path: gb/core/deduce.c, flags: [-Wf-bo1]}
  - {path: gb/core/hint.c, flags: [-Wf-bo1]}
  - {path: gb/core/no_guess.c, flags: [-Wf-bo1]}
  - {path: gb/core/solver.c, flags: [-Wf-bo1]}
  # Bank 2: saves and codes, beside the menus that use them. Bank 3 has the pictures.
  - {path: gb/core/code.c, flags: [-Wf-bo2]}
  - {path: gb/core/profile.c, flags: [-Wf-bo2]}
  - {path: gb/core/resume.c, flags: [-Wf-bo2]}
  - {path: gb/core/slots.c, flags: [-Wf-bo2]}
include: [gb/core, gb/ui]
defines: {MS_USE_ASM: 1}
assets: assets/assets.yaml

templates:
  - {template: gb/templates/ms_limits.h.j2, data: levels.yaml, loader: "minesweeper.levels:template_context"}
  - {template: gb/templates/ms_limits.inc.j2, data: levels.yaml, loader: "minesweeper.levels:template_context"}
  - {template: gb/templates/levels.c.j2, data: levels.yaml, loader: "minesweeper.levels:template_context"}

host:
  sources: [gb/core]
