; <cartsmith/tiles.h>. assets/kinds/map/animations.py writes the data, and gives its layout.
;
; Tiles that change at the same moments have one clock. When a clock moves on to another step, it
; waits for its turn to have that step's tiles copied.
	.module cs_tiles

LCDC = 0xFF40
STAT = 0x41
VBK = 0xFF4F
ROM_BANK = 0x2100			; Every mapper takes this, and MBC2 does not take $2000.
LCDC_TILES_8000_BIT = 4
STAT_BUSY = 2
MOST_CLOCKS = 32
TILES_A_CALL = 8
NO_MORE_TILES = 0xFF

	.area _DATA			; They start as 0.
clock_count:	.ds 1
bank:		.ds 1
data:		.ds 2			; What the data's offsets count from.
waiting_count:	.ds 1
turn:		.ds 1			; The clock whose tiles were copied last.
next_tile:	.ds 2			; The next of them to copy, or 0 if all are done.
clocks:		.ds 4 * MOST_CLOCKS	; Each: frames left, whether it waits, its step's address.

	.area _HOME

; Clobbers AF.
_cs_tiles_stop::
	xor	a
	ld	(clock_count), a
	ret

; Takes the bank in A, and the data in DE or 0. Clobbers all.
_cs_tiles_play::
	ld	hl, #bank
	ld	(hl+), a
	ld	a, e
	ld	(hl+), a
	ld	(hl), d
	or	d
	jr	z, _cs_tiles_stop
	ld	hl, #start
	jr	in_bank

; Clobbers all.
_cs_tiles_step::
	ld	a, (clock_count)
	or	a
	ret	z
	ld	hl, #step
; Calls HL with the data's bank in view. Keeps DE for it.
in_bank:
	ld	a, (bank)
	or	a
	jr	z, 2$
	ld	b, a
	ldh	a, (__current_bank)
	cp	b			; A cartridge without a mapper always has it in view.
	jr	z, 2$
	push	af
	ld	a, b
	call	1$
	call	2$
	pop	af
1$:	ldh	(__current_bank), a
	ld	(ROM_BANK), a
	ret
2$:	jp	(hl)

; Takes the data in DE. Clobbers all.
start:
	ld	hl, #waiting_count
	xor	a
	ld	(hl+), a
	ld	(hl+), a
	ld	(hl+), a
	ld	(hl+), a
	ld	a, (de)
	ld	(clock_count), a
	ld	b, a
1$:	inc	de
	inc	hl
	xor	a			; It does not wait yet.
	ld	(hl-), a
	push	de
	call	enter_step
	pop	de
	inc	de
	dec	b
	jr	nz, 1$
2$:	call	copy_some
	jr	z, 2$
	ret

; Takes a clock in HL, and in DE the address of its new step's offset. Leaves HL at the next clock.
; Clobbers AF and DE.
enter_step:
	call	follow
	ld	a, (de)
	ld	(hl+), a
	bit	0, (hl)
	jr	nz, 1$
	inc	(hl)
	ld	a, (waiting_count)
	inc	a
	ld	(waiting_count), a
1$:	inc	hl
	ld	a, e
	ld	(hl+), a
	ld	a, d
	ld	(hl+), a
	ret

; Takes in DE the address of an offset. Returns in DE the address that it stands for. Clobbers AF.
follow:
	push	hl
	ld	h, d
	ld	l, e
	ld	a, (data)
	add	(hl)
	ld	e, a
	inc	hl
	ld	a, (data + 1)
	adc	(hl)
	ld	d, a
	pop	hl
	ret

; Clobbers all.
step:
	ld	a, (clock_count)
	ld	b, a
	ld	hl, #clocks
1$:	ld	de, #4
2$:	dec	(hl)
	jr	z, 3$
	add	hl, de
	dec	b
	jr	nz, 2$
	jr	copy_some
3$:	push	hl
	inc	hl
	inc	hl
	ld	a, (hl+)
	ld	d, (hl)
	ld	e, a
	inc	de			; The offset of the step that follows.
	pop	hl
	call	enter_step
	dec	b
	jr	nz, 1$
; Copies up to TILES_A_CALL tiles. Returns Z if it stopped at that limit. Clobbers all.
copy_some:
	ld	b, #TILES_A_CALL
	ld	hl, #next_tile
	ld	a, (hl+)
	ld	h, (hl)
	ld	l, a
	or	h
	jr	nz, 2$
1$:	ld	a, (waiting_count)
	sub	#1
	jr	c, 3$
	ld	(waiting_count), a
	call	take_turn
2$:	ld	a, (hl)
	cp	#NO_MORE_TILES
	jr	z, 1$
	push	bc
	call	copy_tile
	pop	bc
	dec	b
	jr	nz, 2$
	jr	4$
3$:	ld	hl, #0
4$:	ld	a, l
	ld	(next_tile), a
	ld	a, h
	ld	(next_tile + 1), a
	ret

; Finds the next clock that waits, and returns its step's tiles in HL. Clobbers AF, C and DE.
take_turn:
	ld	a, (turn)
	ld	c, a
	ld	d, #0
1$:	ld	a, c
	or	a
	jr	nz, 2$
	ld	a, (clock_count)
2$:	dec	a
	ld	c, a
	add	a
	add	a
	ld	e, a
	ld	hl, #clocks + 1
	add	hl, de
	srl	(hl)
	jr	nc, 1$
	ld	a, c
	ld	(turn), a
	inc	hl
	ld	a, (hl+)
	ld	d, (hl)
	ld	e, a
	inc	de
	inc	de
	inc	de
	call	follow
	ld	h, d
	ld	l, e
	ret

; Takes in HL a VRAM bank, a tile's number and its 16 bytes, and moves HL past them.
; Clobbers AF, BC and DE.
copy_tile:
	ld	a, (hl+)
	or	a
	jr	z, 1$
	ldh	(VBK), a
	call	1$
	xor	a
	ldh	(VBK), a
	ret
1$:	ld	a, (hl+)
	swap	a
	ld	e, a
	and	#0x0F
	ld	d, a
	xor	e
	ld	e, a			; DE = the tile's number * 16
	set	7, d
	ldh	a, (LCDC)
	bit	LCDC_TILES_8000_BIT, a
	jr	nz, 2$
	bit	3, d
	jr	nz, 2$
	set	4, d			; Tiles 0 to 127 are at $9000.
2$:	ld	bc, #STAT_BUSY << 8 | STAT
3$:
	.rept	4			; Each write comes within 8 cycles of seeing that VRAM is free.
	ldh	a, (c)
	and	b
	jr	nz, . - 2
	ld	a, (hl+)
	ld	(de), a
	inc	e
	.endm
	ld	a, e
	and	#0x0F
	jr	nz, 3$
	ret
