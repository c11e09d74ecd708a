; As fadegbdk.s, without GBDK. Each takes two arguments in A and E, and pops the third. Clobber all.
	.module cs_faderuntime

BCPS = 0x68
OCPS = 0x6A

	.area _HOME

_cs_faderuntime_palettes::		; The name by which kit_hooks.py asks for this module.
_set_bkg_palette::
	ld	c, #BCPS
	jr	palettes
_set_sprite_palette::
	ld	c, #OCPS
palettes:
	ld	d, a
	ldhl	sp, #2
	ld	a, (hl+)
	ld	h, (hl)
	ld	l, a
	call	_cs_fadecolor_set_palettes
	jr	return

_set_bkg_palette_entry::
	ld	c, #BCPS
	jr	entry
_set_sprite_palette_entry::
	ld	c, #OCPS
entry:
	ld	d, a
	ldhl	sp, #2
	call	_cs_fadecolor_set_entry
return:
	pop	hl
	pop	de
	jp	(hl)
