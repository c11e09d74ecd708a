; Where a failed assert goes, in a game with no putchar to print it. The watchdog reports it here.
; It takes the expression's text in de, and never returns.

        .area _HOME

___assert::
        jr      ___assert
