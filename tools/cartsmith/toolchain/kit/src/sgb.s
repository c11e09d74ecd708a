; <cartsmith/sgb.h>. A border is:
;   +0 unpack   +2 tiles   +4 tile_bytes   +6 map   +8 palettes   +10 palette_bytes (1 byte)
;
; A command is a packet of 16 bytes, sent a bit at a time through the joypad register. Bulk data
; goes through the screen: the SNES reads 4 KiB back from a picture of tiles 0 to 255.
	.module cs_sgb

P1 = 0x00
LCDC = 0x40
SCY = 0x42
SCX = 0x43
LY = 0x44
BGP = 0x47
IE = 0xFF
ROM_BANK = 0x2100			; Every mapper takes this, and MBC2 does not take $2000.
CGB_TYPE = 0x11

; A packet's first byte: the command times 8, and the number of packets.
PAL01 = 0x01
MLT_REQ = 0x89
CHR_TRN = 0x99
PCT_TRN = 0xA1
MASK_EN = 0xB9

P1_ZERO = 0x20				; These two also select the d-pad and the buttons.
P1_ONE = 0x10
P1_IDLE = 0x30
PLAIN_BACKGROUND = 0x91			; LCD on, tiles at $8000, map at $9800, nothing else
PLAIN_SHADES = 0xE4
VRAM = 0x8000
TILE_MAP = 0x9800
BLOCK = 0x1000
MAP_BYTES = 32 * 28 * 2
ROW_BYTES = 32 * 2
PALETTES_AT = VRAM + 0x800
FRAME_LOOPS = 17556 / 7

	.area _DATA
cs_sgb_answer:: .ds 1			; 0 not yet known, 1 no, 2 yes

	.area _HOME

; Returns 1 or 0 in A, and Z set with 0. Clobbers HL.
_cs_sgb_detect::
	ld	a, (cs_sgb_answer)
	or	a
	call	z, ask
	dec	a
	ret

; Asks for two joypads: only a Super Game Boy then shows the second one's number.
; Returns the answer in A. Clobbers F and HL.
ask:	push	bc
	push	de
	ld	a, (__cpu)
	cp	#CGB_TYPE
	ld	a, #1
	jr	z, 3$
	ld	a, #12			; Just after power-on, the SNES is not yet listening.
	call	wait
	ld	de, #MLT_REQ << 8 | 1
	call	command

	ldh	a, (IE)
	push	af
	xor	a
	ldh	(IE), a
	ld	de, #4 << 8 | 1		; D counts the tries, and E is the answer.
1$:	ld	a, #P1_ONE		; The next joypad is chosen when this pulse ends.
	call	pulse
	call	pulse			; Only a delay: a held button's line is slow to rise.
	ldh	a, (P1)
	rra
	jr	c, 2$
	ld	e, #2
2$:	dec	d
	jr	nz, 1$
	pop	af
	ldh	(IE), a

	push	de
	ld	de, #MLT_REQ << 8
	call	command
	pop	de
	ld	a, e
3$:	ld	(cs_sgb_answer), a
	pop	de
	pop	bc
	ret

; Takes the colours in DE. Clobbers everything.
_cs_sgb_set_colors::
	add	sp, #-16
	ldhl	sp, #0
	ld	a, #PAL01
	ld	(hl+), a
	push	de
	ld	bc, #8
	call	copy
	pop	de			; The packet sets palette 1 too, but for its colour 0.
	inc	de
	inc	de
	ld	c, #6
	call	copy
	ld	(hl), b
	ldhl	sp, #0
	ld	d, h
	ld	e, l
	call	_cs_sgb_send
	add	sp, #16
	ret

; Takes the packet in DE. Clobbers everything.
_cs_sgb_send::
	call	_cs_sgb_detect
	ret	z
	ld	h, d
	ld	l, e
	jr	send

; Sends a packet of D, E and zeros. Clobbers everything.
command:
	ld	hl, #0
	ld	b, #7
1$:	push	hl
	dec	b
	jr	nz, 1$
	ld	l, d
	ld	h, e
	push	hl
	ldhl	sp, #0
	call	send
	add	sp, #16
	ret

; Sends the packet at HL, and waits until the SNES can take another. Clobbers everything.
send:	ldh	a, (IE)			; A handler that read the joypad would send bits of its own.
	push	af
	xor	a
	ldh	(IE), a
	call	pulse			; Both lines low: a packet starts.
	ld	b, #16
1$:	ld	a, (hl+)
	ld	e, a
	ld	d, #8
2$:	rr	e
	ld	a, #P1_ZERO
	jr	nc, 3$
	ld	a, #P1_ONE
3$:	call	pulse
	dec	d
	jr	nz, 2$
	dec	b
	jr	nz, 1$
	ld	a, #P1_ZERO
	call	pulse
	pop	af
	ldh	(IE), a
	; Falls through.

; Waits for 4 frames, or from `wait` for A frames, with the LCD on or off. Clobbers AF, BC and D.
wait_4:	ld	a, #4
wait:	ld	d, a
1$:	ld	bc, #FRAME_LOOPS
2$:	dec	bc
	ld	a, b
	or	c
	jr	nz, 2$
	dec	d
	jr	nz, 1$
	ret

; Holds the joypad's lines at A for 5 cycles, and then idle for at least 15. Returns A = P1_IDLE.
pulse:	ldh	(P1), a
	ld	a, #P1_IDLE
	ldh	(P1), a
	push	bc
	pop	bc
	ret

; Takes the bank in A and the border in DE. Clobbers everything.
_cs_sgb_show_border::
	ld	b, a
	call	_cs_sgb_detect
	ret	z
	push	bc
	push	de
	ld	de, #MASK_EN << 8 | 1	; Freezes the picture.
	call	command
	pop	de
	pop	bc

	ld	hl, #saved_registers
	ld	c, #IE
1$:	ldh	a, (c)
	push	af
	ld	a, (hl+)
	ldh	(c), a
	ld	a, (hl+)
	ld	c, a
	or	a
	jr	nz, 1$
	ldh	a, (LCDC)
	push	af
	ldh	a, (__current_bank)
	push	af
	ld	a, b
	or	a			; Bank 0 is an unbanked border, perhaps with no mapper.
	push	af
	call	nz, switch_bank

	ld	h, d
	ld	l, e
	call	send_border

	call	clear_vram		; The SNES must have seen a clean picture before it shows one.
	ldhl	sp, #7			; In the game's own shades, so that a faded screen does not flash.
	ld	a, (hl)
	ldh	(BGP), a
	call	show_plainly
	ld	de, #MASK_EN << 8
	call	command

	pop	af
	pop	bc
	ld	a, b
	call	nz, switch_bank
	call	lcd_off
	pop	af
	ldh	(LCDC), a
	pop	af
	ldh	(BGP), a
	pop	af
	ldh	(SCX), a
	pop	af
	ldh	(SCY), a
	pop	af
	ldh	(IE), a
	ret

; What IE is set to; then each further register, and what it is set to.
saved_registers:
	.db	0, SCY, 0, SCX, 0, BGP, PLAIN_SHADES, 0

; Takes the bank in A. Clobbers nothing.
switch_bank:
	ldh	(__current_bank), a
	ld	(ROM_BANK), a
	ret

; Takes the border in HL. Clobbers everything.
send_border:
	push	hl
	call	load_tiles
	ld	de, #CHR_TRN << 8
	call	transfer
	pop	hl

	push	hl
	ld	a, #4
	call	field
	ld	hl, #-(BLOCK + 1)
	add	hl, de
	jr	nc, 1$			; There are no more than 128 tiles.
	pop	hl
	push	hl
	call	load_tiles		; Again, since the transfer's map overwrote some.
	ld	de, #VRAM + BLOCK
	ld	hl, #VRAM
	ld	bc, #BLOCK
	call	copy
	ld	de, #CHR_TRN << 8 | 1
	call	transfer

1$:	call	clear_vram
	pop	hl
	push	hl
	ld	a, #6
	ld	bc, #MAP_BYTES
	call	load
	; One line of a 29th row can flicker on a television. It is made a copy of the line above.
	ld	de, #VRAM + MAP_BYTES - ROW_BYTES
	ld	hl, #VRAM + MAP_BYTES
2$:	ld	a, (de)
	inc	de
	bit	0, l
	jr	z, 3$
	xor	#0x80			; Upside down.
3$:	ld	(hl+), a
	bit	6, l
	jr	z, 2$

	pop	hl
	ld	a, #10
	call	field
	ld	c, e
	ld	b, #0
	ld	a, #8
	call	field
	ld	hl, #PALETTES_AT
	call	copy
	ld	de, #PCT_TRN << 8
	; Falls through.

; Has the SNES read $8000-$8FFF for the command in DE. The LCD must be off. Clobbers everything.
transfer:
	push	de
	ld	hl, #TILE_MAP
	ld	de, #32 - 20
	xor	a
	ld	b, #13
1$:	ld	c, #20
2$:	ld	(hl+), a
	inc	a
	dec	c
	jr	nz, 2$
	add	hl, de
	dec	b
	jr	nz, 1$
	call	show_plainly
	pop	de
	call	command
	jp	wait_4			; It reads until the end of the fifth frame after the command.

; Switches the LCD on, and lets the SNES find the picture. Clobbers AF, BC and D.
show_plainly:
	ld	a, #PLAIN_BACKGROUND
	ldh	(LCDC), a
	jp	wait_4

; Fills VRAM, which 256 tiles just fit, from the border in HL. Clobbers everything.
load_tiles:
	call	lcd_off
	ld	a, #4
	call	field
	ld	b, d
	ld	c, e
	ld	a, #2
	; Falls through.

; Copies or unpacks BC bytes to $8000, from the array at offset A of the border in HL.
; Clobbers everything.
load:	call	field
	ld	a, (hl+)
	ld	h, (hl)
	ld	l, a
	or	h
	jr	nz, 1$
	ld	hl, #VRAM
	jr	copy
1$:	ld	bc, #VRAM
	jp	(hl)

; Returns in DE the word at offset A from HL. Clobbers AF.
field:	push	hl
	ld	e, a
	ld	d, #0
	add	hl, de
	ld	a, (hl+)
	ld	e, a
	ld	d, (hl)
	pop	hl
	ret

; Copies BC bytes, at least one, from DE to HL. Returns both moved on, and BC = 0. Clobbers AF.
copy:	ld	a, (de)
	ld	(hl+), a
	inc	de
	dec	bc
	ld	a, b
	or	c
	jr	nz, copy
	ret

; Leaves the LCD off. Clobbers AF and HL.
clear_vram:
	call	lcd_off
	ld	hl, #VRAM
	xor	a
1$:	ld	(hl+), a
	bit	5, h			; $A000
	jr	z, 1$
	ret

; Waits for the vertical blank, the only safe time. Interrupts must be masked. Clobbers AF.
lcd_off:
	ldh	a, (LCDC)
	rla
	ret	nc
1$:	ldh	a, (LY)
	cp	#145
	jr	nz, 1$
	xor	a
	ldh	(LCDC), a
	ret
