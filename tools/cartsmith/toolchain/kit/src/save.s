; <cartsmith/save.h>. Its format is promised, in docs/guide/saves.md.
;
; There are two slots. A store fills the one that does not hold the save. It spoils that slot's mark
; first and mends it last, so one byte decides between the old save and the new.
	.module cs_save

SLOTS = 0xB000
SLOT_SIZE = 0x800

; A slot. Its address is a multiple of 256, so H names the slot and L the field.
MARK = 0		; "CS1"
CRC = 3			; of all from COUNTER to the end of the data
COUNTER = 5		; one more than the other slot's
SIZE = 6
DATA = 8
MAX_SIZE = SLOT_SIZE - DATA

RAM_SWITCH = 0x0000
RAM_ON = 0x0A
RAM_BANK = 0x4000

; The game's own variables start at $A000. This shows the link, and the map, what they must avoid.
	.area _CS_SAVE (ABS)
	.org	SLOTS
_cs_save_slots::
	.ds	2 * SLOT_SIZE

	.area _HOME

; Takes the state in DE and its size in BC. Returns the bytes filled in BC. Clobbers the rest.
_cs_save_load::
	push	de
	push	bc
	call	find_save
	pop	de
	jr	z, 1$
	ld	de, #0
1$:	call	read_size		; Fill DE bytes, or as many as there are.
	ld	a, e
	sub	c
	ld	a, d
	sbc	b
	jr	nc, 2$
	ld	b, d
	ld	c, e
2$:	pop	de
	push	bc
	ld	l, #DATA
	jr	4$
3$:	ld	a, (hl+)
	ld	(de), a
	inc	de
	dec	bc
4$:	ld	a, b
	or	c
	jr	nz, 3$
	pop	bc
	ld	(RAM_SWITCH), a
	ret

; Returns as _cs_save_store does. A save of no bytes is no save.
_cs_save_erase::
	ld	bc, #0

; Takes the state in DE and its size in BC. Returns in A whether it is stored. Clobbers the rest.
_cs_save_store::
	call	check_size
	jr	c, 1$
	push	de
	push	bc
	call	find_save
	pop	bc
	pop	de
	call	fill_other_slot
1$:	ld	a, #0			; Not `xor`: Z is the answer.
	ld	(RAM_SWITCH), a
	ret	nz
	inc	a
	ret

; Takes the save's slot in H, the state in DE and its size in BC. Returns Z if the RAM kept every
; byte. Clobbers the rest.
fill_other_slot:
	ld	l, #COUNTER
	ld	a, (hl)
	inc	a
	push	af
	call	other_slot
	pop	af
	ld	l, #MARK
	ld	(hl), #0
	ld	l, #COUNTER
	call	put
	ld	a, c
	call	z, put
	ld	a, b
	call	z, put
	ret	nz

	push	hl
	jr	2$
1$:	ld	a, (de)
	ld	(hl), a
	cp	(hl)
	jr	nz, 3$
	inc	hl
	inc	de
	dec	bc
2$:	ld	a, b
	or	c
	jr	nz, 1$
3$:	pop	hl
	ret	nz

	call	read_size
	call	work_out_crc		; Of the copy, since a handler may have changed the state.
	ld	l, #MARK + 1
	ld	a, #'S
	call	put
	ld	a, #'1
	call	z, put
	ld	a, e
	call	z, put
	ld	a, d
	call	z, put
	ret	nz
	ld	l, #MARK
	ld	a, #'C

; Writes A at HL, and moves HL on. Returns Z if the RAM kept it.
put:
	ld	(hl), a
	cp	(hl)
	inc	hl
	ret

; Enables the RAM. Returns Z and the save's slot in H, or NZ and either slot. Clobbers the rest.
find_save:
	xor	a
	ld	(RAM_BANK), a
	ld	a, #RAM_ON
	ld	(RAM_SWITCH), a
	ld	hl, #SLOTS + COUNTER
	ld	a, (SLOTS + SLOT_SIZE + COUNTER)
	sub	(hl)
	dec	a			; Try the second slot first if its counter is one ahead.
	call	z, other_slot
	call	check_slot
	ret	z
	call	other_slot

; Takes a slot in H. Returns Z if it is whole. Clobbers all but H.
check_slot:
	ld	l, #MARK
	ld	a, (hl+)
	cp	#'C
	ret	nz
	ld	a, (hl+)
	cp	#'S
	ret	nz
	ld	a, (hl)
	cp	#'1
	ret	nz
	call	read_size
	call	check_size
	ret	c
	call	work_out_crc
	ld	l, #CRC
	ld	a, (hl+)
	cp	e
	ret	nz
	ld	a, (hl)
	cp	d
	ret

; Takes a slot in H, and returns the other in H. Clobbers AF.
other_slot:
	ld	a, h
	xor	#>SLOT_SIZE
	ld	h, a
	ret

; Takes a slot in H. Returns the size of its data in BC. Clobbers A and L.
read_size:
	ld	l, #SIZE
	ld	a, (hl+)
	ld	c, a
	ld	b, (hl)
	ret

; Takes a size in BC. Returns carry, and NZ, if no slot holds that. Clobbers A.
check_size:
	ld	a, #<MAX_SIZE
	sub	c
	ld	a, #>MAX_SIZE
	sbc	b
	ret

; Takes a slot in H and the size of its data in BC. Returns the CRC in DE. Clobbers AF, BC and L.
; With x = (byte ^ D) and then x ^= x >> 4, each byte makes it (E << 8) ^ (x << 12) ^ (x << 5) ^ x.
work_out_crc:
	push	hl
	ld	l, #COUNTER
	.rept	DATA - COUNTER
	inc	bc
	.endm
	ld	de, #0xFFFF
1$:	ld	a, (hl+)
	xor	d
	ld	d, a
	swap	a
	and	#0x0F
	xor	d
	ld	d, a			; x
	swap	a
	and	#0xF0
	xor	e
	ld	e, a
	ld	a, d
	rrca
	rrca
	rrca
	and	#0x1F
	xor	e
	ld	e, a			; The high byte.
	ld	a, d
	swap	a
	add	a
	and	#0xE0
	xor	d
	ld	d, e
	ld	e, a
	dec	bc
	ld	a, b
	or	c
	jr	nz, 1$
	pop	hl
	ret
