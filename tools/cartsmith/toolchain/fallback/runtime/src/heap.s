; The room that SDCC's malloc hands out: 2 KiB, as under GBDK, in place of SDCC's 1 KiB.

        .area _HEAP
___sdcc_heap:: .ds 2047
        .area _HEAP_END
___sdcc_heap_end:: .ds 1

        .area _GSINIT
        call    ___sdcc_heap_init
