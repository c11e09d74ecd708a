; int8_t axis(uint8_t less, uint8_t more): the direction that two opposite buttons ask for.
; Takes `less` in a and `more` in e, each non-zero when held. Returns -1, 0 or 1 in a.
; Clobbers d and the flags. 13 M-cycles.

        .module axis
        .area   _CODE

_axis::
        cp      #1              ; carry: not held
        sbc     a, a
        ld      d, a            ; d = -1 unless `less` is held
        ld      a, e
        cp      #1
        sbc     a, a            ; a = -1 unless `more` is held
        sub     d
        ret
