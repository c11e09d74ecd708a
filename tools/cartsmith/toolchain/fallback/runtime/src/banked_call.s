; How the compiler calls a BANKED function: its bank in e, its address in hl.
; The function finds its arguments 6 bytes up the stack, and may return a value in any register.

        .include "hardware.inc"
        .area _HOME

___sdcc_bcall_ehl::
        ldh     a, (__current_bank)
        push    af
        ld      a, e
        ldh     (__current_bank), a
        ld      (ROM_BANK), a
        call    rt_call_hl
        push    af
        push    hl
        ldhl    sp, #5
        ld      a, (hl)
        ldh     (__current_bank), a
        ld      (ROM_BANK), a
        pop     hl
        pop     af
        add     sp, #2
        ret
