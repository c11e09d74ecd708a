; The registers and bits that this game uses, under their names in Pan Docs.
; https://gbdev.io/pandocs/ describes these and all the others.

DEF SCREEN_WIDTH    EQU 160
DEF SCREEN_HEIGHT   EQU 144
DEF A_ON_A_CGB      EQU $11    ; register A at the entry point

DEF TILE_BYTES      EQU 16
DEF SPRITE_TILES    EQU $8000
DEF BG_TILES_LOW    EQU $9000  ; background tiles 0 to 127
DEF BG_TILES_HIGH   EQU $8800  ; background tiles 128 to 255
DEF BG_MAP          EQU $9800
DEF BG_MAP_WIDTH    EQU 32

DEF OBJECT_COUNT    EQU 40
DEF OBJECT_BYTES    EQU 4      ; y, x, tile and flags
DEF OBJECT_TOP      EQU 16     ; the y and x of an object in the screen's corner
DEF OBJECT_LEFT     EQU 8

DEF rJOYP           EQU $FF00
DEF JOYP_PAD        EQU $20    ; A row of buttons is chosen by a 0.
DEF JOYP_BUTTONS    EQU $10
DEF JOYP_NEITHER    EQU $30

DEF rIF             EQU $FF0F
DEF rIE             EQU $FFFF
DEF IE_VBLANK       EQU $01

DEF rNR50           EQU $FF24  ; volume
DEF rNR51           EQU $FF25  ; panning
DEF rNR52           EQU $FF26
DEF NR50_LOUDEST    EQU $77
DEF NR51_CENTRED    EQU $FF
DEF NR52_ON         EQU $80

DEF rLCDC           EQU $FF40
DEF LCDC_ON         EQU $80
DEF LCDC_SPRITES    EQU $02
DEF LCDC_BG         EQU $01
DEF rSTAT           EQU $FF41
DEF STAT_BUSY       EQU $02    ; set while the LCD draws a line, or is about to
DEF rSCY            EQU $FF42
DEF rSCX            EQU $FF43
DEF rLY             EQU $FF44
DEF rDMA            EQU $FF46

DEF rBGP            EQU $FF47  ; a DMG's shades
DEF rOBP0           EQU $FF48
DEF SHADES_AS_DRAWN EQU %11_10_01_00

DEF rVBK            EQU $FF4F  ; A CGB's VRAM bank. Bank 1 has the map's attributes.
DEF rBCPS           EQU $FF68  ; A CGB's colours. Each register has its data port after it.
DEF rOCPS           EQU $FF6A
DEF CPS_ADVANCE     EQU $80
DEF PALETTE_BYTES   EQU 8
