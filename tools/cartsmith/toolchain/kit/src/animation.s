; <cartsmith/animation.h>. An animator is:
;   +0 ticks_left   +1 frame   +2 done   +3 next (2 bytes)   +5 animation (2 bytes)
	.module cs_animation
	.area _HOME

DONE = 2
NEXT = 3
ANIMATION = 5

; Takes the animator in DE and the animation in BC. Clobbers AF and HL.
_cs_animation_play::
	ld	hl, #ANIMATION
	add	hl, de
	ld	a, (hl+)
	cp	c
	jr	nz, _cs_animation_restart
	ld	a, (hl)
	cp	b
	ret	z
	; Falls through.

; Takes the animator in DE and the animation in BC. Clobbers AF and HL.
_cs_animation_restart::
	xor	a
	ld	(de), a			; No ticks are left, so the next step reads `next`.
	ld	hl, #DONE
	add	hl, de
	ld	(hl+), a
	ld	a, c
	ld	(hl+), a
	ld	a, b
	ld	(hl+), a
	ld	a, c
	ld	(hl+), a
	ld	(hl), b
	ret

; Takes the animator in DE. Returns the frame in A. Clobbers F, BC and HL.
_cs_animation_step::
	ld	a, (de)
	or	a
	jr	z, 1$
	dec	a
	ld	(de), a
	jr	4$

1$:	ld	hl, #NEXT
2$:	add	hl, de			; BC = the pointer at that offset
	ld	a, (hl+)
	ld	c, a
	ld	b, (hl)
	or	b
	jr	z, 4$			; Nothing is playing.
	ld	a, (bc)			; ticks
	inc	bc
	or	a
	jr	nz, 3$

	ld	a, (bc)			; The end: loop, or stop.
	or	a
	ld	hl, #ANIMATION
	jr	nz, 2$
	ld	hl, #DONE
	add	hl, de
	ld	(hl), #1
	jr	4$

3$:	ld	h, d
	ld	l, e
	dec	a			; This call is the first of the ticks.
	ld	(hl+), a
	ld	a, (bc)			; frame
	inc	bc
	ld	(hl+), a
	inc	hl
	ld	a, c
	ld	(hl+), a
	ld	(hl), b

4$:	ld	h, d
	ld	l, e
	inc	hl
	ld	a, (hl)
	ret
