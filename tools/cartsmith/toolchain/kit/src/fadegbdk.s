; GBDK's four functions that set colours, for a game that fades. Defining them here keeps GBDK's own
; out of the link. Each takes its arguments from the stack, and leaves them there. Clobber all.
	.module cs_fadegbdk

BCPS = 0x68
OCPS = 0x6A

	.area _HOME

_cs_fadegbdk_palettes::			; The name by which kit_hooks.py asks for this module.
_set_bkg_palette::
	ld	c, #BCPS
	jr	palettes
_set_sprite_palette::
	ld	c, #OCPS
palettes:
	ldhl	sp, #2
	jp	_cs_fadecolor_set_palettes_at

_set_bkg_palette_entry::
	ld	c, #BCPS
	jr	entry
_set_sprite_palette_entry::
	ld	c, #OCPS
entry:
	ldhl	sp, #2
	ld	a, (hl+)
	ld	d, a
	ld	a, (hl+)
	ld	e, a
	jp	_cs_fadecolor_set_entry
