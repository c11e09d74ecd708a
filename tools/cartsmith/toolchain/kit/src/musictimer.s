; Ticks a song from the timer. It is apart from music.s so that other games keep that interrupt.
	.module cs_musictimer

TIMA = 0xFF05
TMA = 0xFF06
TAC = 0xFF07
KEY1 = 0xFF4D
IE = 0xFFFF
IE_TIMER = 0x04
ON_AT_4096_HZ = 0x04
CGB_TYPE = 0x11

	.area _DATA
interrupts:	.ds 1			; Counts them, at double speed.

	.area _HOME

; Takes the bank in A, the song in DE and the timer's modulo on the stack. Clobbers all.
_cs_musictimer_start::
	ldhl	sp, #2
	ld	b, (hl)
	push	bc
	ld	c, #1
	call	_cs_music_change
	pop	bc
	ld	a, b
	ldh	(TMA), a
	jr	z, 1$
	ldh	(TIMA), a
	ld	a, #ON_AT_4096_HZ
	ldh	(TAC), a
	ldh	a, (IE)			; No interrupt may find the list of handlers half changed.
	push	af
	xor	a
	ldh	(IE), a
	ld	de, #_cs_musictimer_tick
	push	de
	call	_remove_TIM
	pop	de
	call	_add_TIM
	pop	af
	or	#IE_TIMER
	ldh	(IE), a
1$:	pop	hl
	inc	sp
	jp	(hl)

; The timer's handler. At a CGB's double speed the timer runs twice as fast. Clobbers all.
_cs_musictimer_tick::
	ld	a, (__cpu)
	cp	#CGB_TYPE
	jr	nz, 1$
	ldh	a, (KEY1)
	inc	a			; 0xFF is a CGB with a DMG's cartridge.
	rla
	jr	nc, 1$
	ld	hl, #interrupts
	inc	(hl)
	bit	0, (hl)
	ret	nz
1$:	jp	_cs_music_on_timer
