#include "save.h"

#include <gb/gb.h>
#include <cartsmith/save.h>

/* All that is saved. Add new fields at the end, and players' saves still load. */
static struct {
    uint8_t best;
} saved;

/* The first versions of this game kept four bytes of their own: a mark, the score, and the score
 * with every bit turned over. If no player has such a save, delete this. */
static uint8_t best_of_first_versions(void)
{
    const volatile uint8_t *old = (const volatile uint8_t *)0xA000;
    uint8_t best = 0;

    ENABLE_RAM;
    if (old[0] == 0x47 && old[1] == 0xB3 && (old[2] ^ old[3]) == 0xFF)
        best = old[2];
    DISABLE_RAM;
    return best;
}

uint8_t save_best(void)
{
    if (!cs_save_load(&saved, sizeof saved))
        saved.best = best_of_first_versions();
    return saved.best;
}

uint8_t save_if_best(uint8_t berries)
{
    if (berries <= save_best())
        return 0;
    saved.best = berries;
    cs_save_store(&saved, sizeof saved);
    return 1;
}
