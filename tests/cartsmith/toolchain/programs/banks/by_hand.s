; Each line that is wrong ends with the check's name: after `maybe`, if it is only a warning.

        .area _CODE_3
_asm_calls::
        or      a
        jr      z, skip
        inc     a
skip:   call    nz, _plain              ; plain-call
        ret
_asm_reads::
        ld      a, (_far + 1)           ; far-read
        ret
_asm_switches::
        ld      a, #2
        ld      (0x2100), a             ; self-switch
        ret
_asm_reads_its_other_bank::
        ld      hl, #fourth             ; far-read
        ld      a, (hl)
        ret
_asm_calls_far::
        ld      e, #b_banked
        ld      hl, #_banked
        jp      ___sdcc_bcall_ehl
_asm_table::
        .db     0xCD
        .dw     _plain, _plain

        .area _CODE_4
fourth: .db     4

        .area _CODE
_asm_switches_first::
        ld      a, #2
        ld      (0x2000), a
        jp      _forgotten

        .area _SERIAL_VECTOR (ABS)
        .org    0x58
        jp      on_serial           ; maybe banked-handler

        .area _CODE_4
on_serial:
        reti
