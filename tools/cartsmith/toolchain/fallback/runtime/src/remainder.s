; int8_t % uint8_t, for which SDCC 4.2's own routine reads the wrong register.

        .area _HOME

; Takes the dividend in a and the divisor in e. Returns the remainder in bc. Clobbers the rest.
rt_signed_byte_remainder::
        ld      c, e
        ld      b, #0
        ld      e, a
        add     a
        sbc     a
        ld      d, a
        jp      __modsint
