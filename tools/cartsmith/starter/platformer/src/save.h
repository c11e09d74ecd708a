/* The most berries that were brought to the flag, kept in the cartridge's battery RAM. */
#ifndef SAVE_H
#define SAVE_H

#include <stdint.h>

/* 0 on a new cartridge. */
uint8_t save_best(void);

/* Returns whether it was more than the best. */
uint8_t save_if_best(uint8_t berries);

#endif
