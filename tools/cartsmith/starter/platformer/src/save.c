#include "save.h"

#include <gb/gb.h>

/* A new cartridge's RAM holds noise, which the mark and the check tell from a save. */
#define MARK 0xB347

typedef struct {
    uint16_t mark;
    uint8_t best;
    uint8_t check; /* `best`, with every bit turned over */
} save_t;

/* The RAM is switched on only for a moment: switching the console off could spoil it otherwise. */
#define SAVE (*(volatile save_t *)0xA000)

uint8_t save_best(void)
{
    uint8_t best = 0;

    ENABLE_RAM;
    if (SAVE.mark == MARK && (SAVE.best ^ SAVE.check) == 0xFF)
        best = SAVE.best;
    DISABLE_RAM;
    return best;
}

uint8_t save_if_best(uint8_t berries)
{
    if (berries <= save_best())
        return 0;
    ENABLE_RAM;
    SAVE.mark = MARK;
    SAVE.best = berries;
    SAVE.check = ~berries;
    DISABLE_RAM;
    return 1;
}
