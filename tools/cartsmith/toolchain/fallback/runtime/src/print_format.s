; int _print_format(void (*emit)(char, void *), void *context, const char *format, va_list list)
;
; The engine of SDCC's sprintf and printf, here with GBDK's reading of a format:
;
;     %d %u %s      as in C                 %hd %hu   take one byte
;     %x %X         four capital digits     %hx %hX   take one byte, and give two digits
;     %c            takes one byte          %%, and any other letter, stands for itself
;
; A 0 and one digit after the % are skipped. Returns the number of characters.

        .area _HOME

; Throughout, bc points at the stack: the count of characters, context, emit, the return address,
; and then these.
FORMAT = 8
LIST = 10

__print_format::
        push    de
        push    bc
        ld      hl, #0
        push    hl
        add     hl, sp
        ld      b, h
        ld      c, l
next_character:
        call    format_byte
        cp      #0x25                   ; %
        jr      z, conversion
literal:
        or      a
        jr      z, finish
        call    emit
        jr      next_character

finish: pop     bc
        add     sp, #4
        pop     hl
        add     sp, #4
        jp      (hl)

conversion:
        call    format_byte
        cp      #'0
        call    z, format_byte
        cp      #'1
        jr      c, 1$
        cp      #'9 + 1
        call    c, format_byte
1$:     cp      #'h
        jr      z, byte_conversion
        ld      hl, #character
        cp      #'c
        jr      z, convert
        ld      hl, #string
        cp      #'s
        jr      z, convert
        ld      hl, #signed_word
        cp      #'d
        jr      z, convert
        ld      hl, #unsigned_word
        cp      #'u
        jr      z, convert
        ld      hl, #hex_word
        cp      #'x
        jr      z, convert
        cp      #'X
        jr      nz, literal
convert:
        call    rt_call_hl
        jr      next_character

byte_conversion:
        call    format_byte
        ld      hl, #signed_byte
        cp      #'d
        jr      z, convert
        ld      hl, #unsigned_byte
        cp      #'u
        jr      z, convert
        ld      hl, #hex_byte
        cp      #'x
        jr      z, convert
        cp      #'X
        jr      z, convert
        or      a
        jr      z, finish
        jr      next_character

; Each of these takes its value from the list and emits it. They clobber a, de and hl.

character:
        call    list_byte
        jr      emit

string: call    list_word
1$:     ld      a, (de)
        or      a
        ret     z
        call    emit
        inc     de
        jr      1$

hex_word:
        call    list_word
        ld      a, d
        call    two_digits
        ld      a, e
        jr      two_digits

hex_byte:
        call    list_byte
two_digits:
        push    af
        swap    a
        call    digit
        pop     af
        jr      digit

unsigned_byte:
        call    list_byte
        ld      e, a
        ld      d, #0
        jr      decimal

unsigned_word:
        call    list_word
        jr      decimal

signed_byte:
        call    list_byte
        ld      e, a
        add     a
        sbc     a
        ld      d, a
        jr      signed_decimal

signed_word:
        call    list_word
signed_decimal:
        bit     7, d
        jr      z, decimal
        ld      a, #'-
        call    emit
        xor     a
        sub     e
        ld      e, a
        ld      a, #0
        sbc     d
        ld      d, a

; Emits de: divides it by ten, emits the quotient if there is one, and then the remainder.
decimal:
        xor     a
        ld      l, #16
1$:     sla     e
        rl      d
        rla
        cp      #10
        jr      c, 2$
        sub     #10
        inc     e
2$:     dec     l
        jr      nz, 1$
        push    af
        ld      a, d
        or      e
        call    nz, decimal
        pop     af

; Emits the low four bits of a. Clobbers a and hl.
digit:  and     #0x0F
        cp      #10
        jr      c, 1$
        add     #'A - '0 - 10
1$:     add     #'0

; Counts the character in a, and hands it to the caller's function. Clobbers a and hl.
emit:   push    bc
        push    de
        ld      h, b
        ld      l, c
        inc     (hl)
        inc     hl
        jr      nz, 1$
        inc     (hl)
1$:     inc     hl
        ld      e, (hl)
        inc     hl
        ld      d, (hl)
        inc     hl
        ld      c, (hl)
        inc     hl
        ld      h, (hl)
        ld      l, c
        call    rt_call_hl
        pop     de
        pop     bc
        ret

; Returns the list's next two bytes in de. Clobbers a and hl.
list_word:
        call    list_byte
        ld      e, a
        call    list_byte
        ld      d, a
        ret

; These return the next byte of the list or the format in a. They clobber hl.
list_byte:
        ld      hl, #LIST
        jr      next_byte
format_byte:
        ld      hl, #FORMAT
next_byte:
        add     hl, bc
        ld      a, (hl)
        inc     (hl)
        inc     hl
        push    de
        ld      d, (hl)
        jr      nz, 1$
        inc     (hl)
1$:     ld      e, a
        ld      a, (de)
        pop     de
        ret
