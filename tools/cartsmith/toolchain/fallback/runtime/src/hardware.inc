; Registers and sizes, from Pan Docs.
;
; Routines that C calls follow SDCC's default convention. The first argument is in a (8 bits)
; or de (16 bits). The second is in e after a, and in a or bc after de. The rest are on the
; stack, and the routine removes them. The result is in a or bc.

P1 = 0xFF00
IFLAGS = 0xFF0F
NR52 = 0xFF26
LCDC = 0xFF40
STAT = 0xFF41
SCY = 0xFF42
SCX = 0xFF43
LY = 0xFF44
DMA = 0xFF46
BGP = 0xFF47
OBP0 = 0xFF48
OBP1 = 0xFF49
WY = 0xFF4A
WX = 0xFF4B
KEY1 = 0xFF4D
BCPS = 0xFF68
OCPS = 0xFF6A
IE = 0xFFFF
ROM_BANK = 0x2000

P1_BUTTONS = 0x10
P1_DPAD = 0x20
P1_NEITHER = 0x30
LCDC_BG_MAP_BIT = 3
LCDC_TILES_8000_BIT = 4
LCDC_WINDOW_MAP_BIT = 6
LCDC_ON_BIT = 7
STAT_BUSY = 0x02                ; modes 2 and 3
CGB_TYPE = 0x11

FIRST_VBLANK_LINE = 144
LAST_LINE = 153
TILE_BYTES = 16
MAP_SIDE = 32
SPRITE_COUNT = 40
MAX_HANDLERS = 4
