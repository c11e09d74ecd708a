; <cartsmith/music.h>: runs the game's hUGEDriver and the kit's effects from one VBlank handler.
; musictimer.s ticks the song from the timer instead.
	.module cs_music

NR10 = 0xFF10
NR50 = 0xFF24
NR51 = 0xFF25
NR52 = 0xFF26
IE = 0xFFFF
IE_TIMER_BIT = 2
REGISTERS_A_CHANNEL = 5
ALL_CHANNELS = 0x0F
WAVE_BIT = 2
NO_WAVE = 100				; As in hUGE_reset_wave.
ROM_BANK = 0x2100			; Every mapper takes this, and MBC2 does not take $2000.
STOPPED = 0
PLAYING = 1
PAUSED = 2

	.area _DATA			; The code steps through these in order. They start as 0.
state:		.ds 1
bank:		.ds 1
song:		.ds 2
is_on_timer:	.ds 1
lent:		.ds 1			; The bits of hUGE_mute_mask that are set for an effect.
has_handler:	.ds 1
is_busy:	.ds 1			; A tick of the song is under way, with interrupts on.
is_effect_due:	.ds 1
is_song_due:	.ds 1

	.area _HOME

; Takes the cs_song_t in DE. Clobbers all.
_cs_music_play_song::
	ld	h, d
	ld	l, e
	ld	a, (hl+)
	push	af			; The modulo, as a byte on the stack.
	inc	sp
	ld	a, (hl+)
	ld	c, a
	ld	a, (hl+)
	ld	e, a
	ld	a, (hl+)
	ld	d, a
	ld	a, (hl+)
	ld	h, (hl)
	ld	l, a
	ld	a, c
	call	1$
	ret
1$:	jp	(hl)

; Takes the bank in A, the song in DE and an unused byte on the stack. Clobbers all.
_cs_music_start::
	ld	c, #0
	call	_cs_music_change
	pop	hl
	inc	sp
	jp	(hl)

; Takes the bank in A, the song in DE, and in C 1 for the timer or else 0.
; Returns Z if that song is playing so already. Clobbers all.
_cs_music_change::
	ld	b, a
	ld	hl, #state
	ld	a, (hl+)
	cp	#PLAYING
	jr	nz, 1$
	.irp	part, b, e, d, c
	ld	a, (hl+)
	cp	part
	jr	nz, 1$
	.endm
	ret
1$:	push	bc
	push	de
	call	_cs_music_pause		; From here on, no tick reads the song.
	pop	de
	pop	bc
	ld	hl, #bank
	.irp	part, b, e, d, c
	ld	(hl), part
	inc	hl
	.endm
	ld	(hl), #0		; hUGE_init clears the mask.
	ld	hl, #_hUGE_init
	call	call_in_bank
	ld	a, #0x80
	ldh	(NR52), a
	call	reset_mixer

	ldh	a, (IE)			; Not `di` and `ei`, which would end a caller's critical section.
	push	af
	xor	a
	ldh	(IE), a
	ld	de, #_cs_music_vblank	; It goes last, since a tick may outlast the blank.
	push	de
	call	_remove_VBL
	pop	de
	call	_add_VBL
	ld	a, #PLAYING
	ld	(has_handler), a
	ld	(state), a
	pop	af
	ldh	(IE), a
	or	#1
	ret

; Takes nothing. Clobbers all.
_cs_music_stop::
	call	_cs_music_pause
	ld	hl, #state
	ld	a, (hl)
	or	a
	ret	z
	ld	(hl), #STOPPED
; Undoes a song's panning and master volume. Clobbers A.
reset_mixer:
	ld	a, #0x77
	ldh	(NR50), a
	ld	a, #0xFF
	ldh	(NR51), a
	ret

; Takes nothing. Clobbers AF and HL.
_cs_music_resume::
	ld	hl, #state
	ld	a, (hl)
	cp	#PAUSED
	ret	nz
	dec	(hl)
	ret

; Takes nothing. Returns 0 or 1 in A.
_cs_music_is_playing::
	ld	a, (state)
	and	#PLAYING
	ret

; Takes nothing. Clobbers all.
_cs_music_pause::
	ld	hl, #state
	ld	a, (hl)
	cp	#PLAYING
	ret	nz
	inc	(hl)
; Clears the registers of the channels that the song has. Clobbers AF, BC, DE and HL.
silence:
	ldh	a, (IE)			; No effect may take a channel meanwhile.
	ld	e, a
	xor	a
	ldh	(IE), a
	call	_cs_sound_channels
	ld	hl, #_hUGE_mute_mask
	or	(hl)
	cpl
	and	#ALL_CHANNELS
	ld	d, a
	ld	c, #<NR10
	xor	a
1$:	ld	b, #REGISTERS_A_CHANNEL
	srl	d
2$:	jr	nc, 3$
	ldh	(c), a
3$:	inc	c
	dec	b
	jr	nz, 2$
	cp	d
	jr	nz, 1$
	ld	a, e
	ldh	(IE), a
	ret

; The link points the game's own uses of cs_sound_tick here, so an effect never ticks twice a frame.
_cs_music_sound_tick::
	ld	a, (has_handler)
	or	a
	ret	nz
	jp	_cs_sound_tick

; For musictimer.s, with interrupts off. Clobbers all.
_cs_music_on_timer::
	ld	a, (is_on_timer)
	or	a
	ret	z
	jr	song_is_due

; The VBlank handler. Clobbers all.
_cs_music_vblank::
	ld	a, #1
	ld	(is_effect_due), a
	ld	a, (is_on_timer)
	or	a
	jr	z, song_is_due
	ld	hl, #IE
	set	IE_TIMER_BIT, (hl)	; The game may have called set_interrupts since.
	jr	catch_up
song_is_due:
	ld	a, #1
	ld	(is_song_due), a
; A tick that falls due during one of the song waits for its end: the driver looks at its mask only
; now and then, and would write to a channel that an effect has just taken.
catch_up:
	ld	hl, #is_busy
	ld	a, (hl+)
	or	a
	ret	nz
	or	(hl)
	jr	z, 1$
	dec	(hl)
	call	_cs_sound_tick
	call	_cs_sound_channels
	bit	WAVE_BIT, a
	jr	z, 1$
	ld	a, #NO_WAVE		; The song must load its own wave again.
	ld	(_hUGE_current_wave), a
1$:	ld	hl, #is_song_due
	dec	(hl)
	ld	(hl), #0
	ret	nz
	ld	a, (state)
	dec	a			; PLAYING
	ret	nz

	call	_cs_sound_channels	; Channels that the game has muted itself stay so.
	ld	hl, #lent
	cp	(hl)
	jr	z, 2$
	ld	b, a
	ld	a, (_hUGE_mute_mask)
	or	(hl)
	xor	(hl)
	ld	c, a			; C = those
	cpl
	and	b
	ld	(hl), a
	or	c
	ld	(_hUGE_mute_mask), a
2$:	ld	a, #1
	ld	(is_busy), a
	ld	hl, #_hUGE_dosound
	ei				; Sprites, scrolling and raster effects must not wait for the song.
	call	call_in_bank
	di
	xor	a
	ld	(is_busy), a
	ld	a, (state)
	dec	a			; One of the song's routines may have stopped it.
	call	nz, silence
	jr	catch_up

; Calls HL with the song's bank in view. It keeps DE for that call. Clobbers all.
call_in_bank:
	ld	a, (bank)
	or	a
	jr	z, 2$
	ld	b, a
	ldh	a, (__current_bank)
	push	af
	ld	a, b
	call	1$
	call	2$
	pop	af
1$:	ldh	(__current_bank), a	; The variable goes first, as in SWITCH_ROM.
	ld	(ROM_BANK), a
	ret
2$:	jp	(hl)
