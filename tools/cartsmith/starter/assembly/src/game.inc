; What the game's files share. Distances are pixels, and times are frames.

DEF LIVES         EQU 3
DEF ROW_SPEED     EQU 2
DEF DASH_SPEED    EQU 4    ; while A is held
DEF BOAT_Y        EQU 120  ; the middle of the boat's picture
DEF WATER_Y       EQU 130
DEF REACH         EQU 14   ; how far from the boat's middle a star is still caught

; The stars' speed is in 64ths of a pixel a frame. It rises by 1 with each catch.
DEF FIRST_SPEED   EQU 56
DEF TOP_SPEED     EQU 192

; The frames of items.png.
DEF ITEM_STAR     EQU 0
DEF ITEM_SPLASH   EQU 2
DEF ITEM_HEART    EQU 4

; The bits of hHeld and hPressed.
DEF BUTTON_A      EQU 0
DEF BUTTON_B      EQU 1
DEF BUTTON_SELECT EQU 2
DEF BUTTON_START  EQU 3
DEF BUTTON_RIGHT  EQU 4
DEF BUTTON_LEFT   EQU 5
DEF BUTTON_UP     EQU 6
DEF BUTTON_DOWN   EQU 7
