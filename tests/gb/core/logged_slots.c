/* slots.c, keeping a list of the bytes that it stores, in order. */
#include <stdint.h>

#define LOG_SIZE 8192

uint16_t stored_offsets[LOG_SIZE];
uint8_t stored_values[LOG_SIZE];
uint16_t stored_count;

extern uint8_t *ms_sram;

static void store(uint8_t *address, uint8_t value)
{
    stored_offsets[stored_count % LOG_SIZE] = (uint16_t)(address - ms_sram);
    stored_values[stored_count++ % LOG_SIZE] = value;
    *address = value;
}

#define MS_SRAM_STORE store
#include "slots.c"
