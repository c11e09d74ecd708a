; Small programs, each started straight from $0100 with no runtime (see conftest.py).

P1 = 0x00
TMA = 0x06
TAC = 0x07
IF = 0x0F
NR11 = 0x11
NR12 = 0x12
NR13 = 0x13
NR14 = 0x14
LCDC = 0x40
STAT = 0x41
SCY = 0x42
SCX = 0x43
LY = 0x44
LYC = 0x45
DMA = 0x46
BGP = 0x47
OBP0 = 0x48
OBP1 = 0x49
WY = 0x4A
WX = 0x4B
KEY1 = 0x4D
VBK = 0x4F
HDMA1 = 0x51
BCPS = 0x68
BCPD = 0x69
OCPS = 0x6A
OCPD = 0x6B
IE = 0xFF
SRAM_GATE = 0x0000

	.area _DATA
_entry_a::	.ds 1
_entry_b::	.ds 1
_frames::	.ds 2
_pad::		.ds 1
_setting::	.ds 4
_results::	.ds 256

	.area _CODE
_main::
	ret

; Counts frames and reads the buttons; adds one to the first byte of SRAM at each power-on.
_counter::
	ld (_entry_a), a
	ld a, b
	ld (_entry_b), a
	ld sp, #0xE000
	call open_sram
	ld hl, #0xA000
	inc (hl)
	call close_sram
	xor a
	ld (_frames), a
	ld (_frames + 1), a
	ldh (IF), a
	inc a
	ldh (IE), a
	ei
1$:	halt
	call _each_frame
	jr 1$

_each_frame::
	ld hl, #_frames
	inc (hl)
	jr nz, 1$
	inc hl
	inc (hl)
1$:	call _read_pad
	ld (_pad), a
	ret

_read_pad::
	ld a, #0x10
	ldh (P1), a
	ldh a, (P1)
	swap a
	or #0x0F
	ld b, a
	ld a, #0x20
	ldh (P1), a
	ldh a, (P1)
	or #0xF0
	and b
	cpl
	ret

; bc = a * de, in 3 + 6 * a - 1 + 6 cycles.
_multiply::
	ld hl, #0
1$:	add hl, de
	dec a
	jr nz, 1$
	ld b, h
	ld c, l
	ret

; Returns its stack argument in a, and drops it as SDCC's callees do.
_from_stack::
	ldhl sp, #2
	ld a, (hl)
	pop hl
	inc sp
	jp (hl)

_four_shades::
	ld a, #0b11100100
	ldh (BGP), a
	jr _spin

_beep::
	ld a, #0x80
	ldh (NR11), a
	ld a, #0xF0
	ldh (NR12), a
	ld a, #0x87
	ldh (NR13), a
	ldh (NR14), a
_spin::
	jr _spin

open_sram:
	ld a, #0x0A
	ld (SRAM_GATE), a
	ret

close_sram:
	xor a
	ld (SRAM_GATE), a
	ret

; Returns in the first cycles of line a.
await_line:
	ld b, a
1$:	ldh a, (LY)
	cp b
	jr z, 1$
2$:	ldh a, (LY)
	cp b
	jr nz, 2$
	ret

await_vblank:
	ld a, #144
	jr await_line

; Returns early in mode 3 of line 10.
await_drawing:
	ld a, #10
	call await_line
1$:	ldh a, (STAT)
	rrca
	jr nc, 1$
	ret

lcd_off:
	call await_vblank
	xor a
	ldh (LCDC), a
	ret

; Copies bc bytes from de to hl.
copy:
	ld a, (de)
	ld (hl+), a
	inc de
	dec bc
	ld a, b
	or c
	jr nz, copy
	ret

; Sets b bytes at hl to a.
fill:
	ld (hl+), a
	dec b
	jr nz, fill
	ret

; Fills VRAM, OAM, the palettes and the LCD's registers with whatever WRAM booted with.
_collage::
	ld sp, #0xFFFE
	call lcd_off
	ld a, #1
	ldh (VBK), a
	ld de, #0xC000
	ld hl, #0x8000
	ld bc, #0x2000
	call copy
	xor a
	ldh (VBK), a
	ld de, #0xD000
	ld hl, #0x8000
	ld bc, #0x1000
	call copy
	ld de, #0xC000
	ld bc, #0x1000
	call copy
	ld hl, #0xFE00
	ld bc, #160
	call copy
	ld a, #0x80
	ldh (BCPS), a
	ldh (OCPS), a
	ld hl, #0xC800
	ld b, #64
1$:	ld a, (hl+)
	ldh (BCPD), a
	ld a, (hl+)
	ldh (OCPD), a
	dec b
	jr nz, 1$
	ld a, (hl+)
	ldh (SCX), a
	ld a, (hl+)
	ldh (SCY), a
	ld a, (hl+)
	ldh (BGP), a
	ld a, (hl+)
	ldh (OBP0), a
	ld a, (hl+)
	ldh (OBP1), a
	ld a, (hl+)
	and #0x7F
	ldh (WY), a
	ld a, (hl+)
	and #0x7F
	or #0x08
	ldh (WX), a
	ld a, (hl)
	or #0x82
	ldh (LCDC), a
	jp _spin

; A black tile at the top left, written at the right time or in mode 3.
_draw_in_vblank::
	call await_vblank
	jr draw
_draw_in_mode_3::
	call await_drawing
draw:
	ld hl, #0x8000
	ld (hl), #0xFF
	jp _spin

; Tries an access at each of 240 cycles after line 20's interrupt, a frame each, and notes in
; results which were refused ($FF). setting: address, 1 for double speed, 1 to read and not write.
; At the start, results holds ten objects, SCX and WX.
_sweep::
	ld sp, #0xE000
	ld a, (_setting + 2)
	or a
	jr z, 1$
	ldh (KEY1), a
	ld a, #0x30
	ldh (P1), a
	stop
1$:	call lcd_off
	ld hl, #0xFE00
	ld b, #160
	xor a
	call fill
	ld hl, #0xFE10
	ld de, #_results
	ld bc, #40
	call copy
	ld a, (de)
	ldh (SCX), a
	inc de
	ld a, (de)
	ldh (WX), a
	xor a
	ldh (WY), a
	ld a, #0xB3
	ldh (LCDC), a
	ld a, #20
	ldh (LYC), a
	ld a, #0x40
	ldh (STAT), a
	ld a, #2
	ldh (IE), a
	ld c, #0
next_delay:
	ld hl, #_setting
	ld a, (hl+)
	ld e, a
	ld d, (hl)
	call await_vblank
	xor a
	ld (de), a
	ld hl, #sled_end
	ld a, l
	sub c
	ld l, a
	jr nc, 1$
	dec h
1$:	ld a, (_setting + 3)
	or a
	ld a, #0
	ldh (IF), a
	ld a, #0xFF
	ei
	halt
	jp (hl)
	.rept 240
	nop
	.endm
sled_end:
	jr nz, 1$
	ld (de), a
	di
	call await_vblank
	ld a, (de)
	cpl
	jr 2$
1$:	ld a, (de)
	di
2$:	ld hl, #_results
	ld b, #0
	add hl, bc
	ld (hl), a
	inc c
	ld a, c
	cp #240
	jp nz, next_delay
	jp _spin

; Counts timer interrupts in frames. setting: the value for TAC.
_count_timer::
	ld sp, #0xE000
	call await_vblank
	ld a, #0xF0
	ldh (TMA), a
	ldh (TMA - 1), a
	ld a, (_setting)
	ldh (TAC), a
	ld a, #4
	ldh (IE), a
	ld hl, #0
	ei
1$:	halt
	inc hl
	ld a, l
	ld (_frames), a
	ld a, h
	ld (_frames + 1), a
	jr 1$

; Copies results to VRAM, a block in each horizontal blank, and notes in pad the line it ends on.
_copy_in_hblanks::
	call await_drawing
	ld hl, #0xFF00 + HDMA1
	ld a, #>_results
	ld (hl+), a
	ld a, #<_results
	ld (hl+), a
	ld a, #0x10
	ld (hl+), a
	xor a
	ld (hl+), a
	ld (hl), #0x87
1$:	bit 7, (hl)
	jr z, 1$
	ldh a, (LY)
	ld (_pad), a
	jp _spin

; Calls multiply through a pointer.
_through_pointer::
	ld hl, #_multiply
	call _jump_to_hl
	ret
_jump_to_hl::
	jp (hl)

; Each program from here on has one fault, or is its twin without it.

_read_vram_in_mode_3::
	call await_drawing
	ld a, (0x9800)
	jp _spin

_dma_to_vram_in_mode_3::
	call await_drawing
	xor a
	ldh (HDMA1 + 4), a
	jp _spin

_palette_in_mode_3::
	call await_drawing
	ldh (BCPD), a
	jp _spin

_palette_in_vblank::
	call await_vblank
	ldh (BCPD), a
	jp _spin

_oam_in_mode_2::
	ld a, #10
	call await_line
	ld (0xFE00), a
	jp _spin

_oam_in_mode_3::
	call await_drawing
	ld (0xFE00), a
	jp _spin

_oam_in_vblank::
	call await_vblank
	ld (0xFE00), a
	jp _spin

_lcd_off_while_drawing::
	call await_drawing
	xor a
	ldh (LCDC), a
	jp _spin

_lcd_off_in_vblank::
	call lcd_off
	jp _spin

_read_written_ram::
	ld (_pad), a
_read_unwritten_ram::
	ld a, (_pad)
	jp _spin

_read_unwritten_hram::
	ldh a, (0x90)
	jp _spin

_show_unwritten_oam::
	ld a, #0x93
	ldh (LCDC), a
	jp _spin

_write_disabled_sram::
	call open_sram
	call close_sram
	ld (0xA000), a
	jp _spin

_read_disabled_sram::
	ld a, (0xA000)
	jp _spin

_halt_with_sram_enabled::
	call open_sram
	halt
	jp _spin

_spin_with_sram_enabled::
	call open_sram
	jp _spin

_save_eight_bytes::
	call open_sram
	ld hl, #0xA000
	ld b, #8
	ld a, #0x55
	call fill
	call close_sram
	jp _spin

_step_in_oam_while_drawing::
	call await_drawing
	jr step_in_oam
_step_in_oam_in_vblank::
	call await_vblank
step_in_oam:
	ld de, #0xFEC0
	dec de
	jp _spin

_write_echo_ram::
	ld (0xE000), a
	jp _spin

_read_unusable_range::
	ld a, (0xFEA0)
	jp _spin

_recurse::
	ld sp, #0xE000
1$:	call 1$

_skip_into_variables::
	ld sp, #0xE000
1$:	add sp, #-128
	jr 1$

; Leaves the VBlank interrupt waiting, and SP in a variable.
.macro lend_sp
	ld sp, #0xE000
	ld a, #1
	ldh (0xFF), a
	ldh (0x0F), a
	ld hl, #_results + 8
	ld sp, hl
	ei
	nop
	di
.endm

_interrupt_on_a_lent_stack::
	lend_sp
	ld sp, #0xE000
	jp _spin

_coroutine_with_its_stack_in_an_array::
	lend_sp
	call 1$
1$:	ld sp, #0xE000
	jp _spin

_large_locals_over_variables::
	ld sp, #0xE000
	ld hl, #_results + 8 - 0xE000
	add hl, sp
	ld sp, hl
	jp _spin

_stack_set_aside_as_a_variable::
	ld sp, #_results + 8
	call _spin

_fill_with_a_lent_stack::
	ld sp, #0xE000
	push hl
	add sp, #-9
	ld hl, #_results + 8
	ld sp, hl
	push hl
	jp _spin

; The window starts at line 136; the sprite's eight lines end at 135 or 136.
_sprite_above_window::
	ld c, #128 + 16
	jr show_sprite
_sprite_over_window::
	ld c, #129 + 16
show_sprite:
	call lcd_off
	ld hl, #0xFE00
	ld b, #160
	call fill
	ld hl, #0xFE00
	ld (hl), c
	inc l
	ld (hl), #40
	ld hl, #0x8000
	ld b, #16
	dec a
	call fill
	ld a, #136
	ldh (WY), a
	ld a, #7
	ldh (WX), a
	ld a, #0xA3
	ldh (LCDC), a
	jp _spin

_dma_from_rom_code::
	xor a
	ldh (DMA), a
	jp _spin

_undefined_opcode::
	.db 0xDD

_jump_into_vram::
	call lcd_off
	jp 0x8000
