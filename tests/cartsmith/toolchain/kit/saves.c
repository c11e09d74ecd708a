/* Carries out the test's orders, with another bank of RAM selected. */
#pragma bank 2

#include <gb/gb.h>
#include <cartsmith/save.h>

enum { LOAD = 1, STORE, ERASE };

volatile uint8_t order;
uint16_t size, result;
uint8_t state[CS_SAVE_MAX_SIZE + 8];

void obey(void) BANKED
{
    SWITCH_RAM(1);
    if (order == LOAD)
        result = cs_save_load(state, size);
    else if (order == STORE)
        result = cs_save_store(state, size);
    else
        result = cs_save_erase();
    order = 0;
}
