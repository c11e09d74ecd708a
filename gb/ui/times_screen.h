#ifndef TIMES_SCREEN_H
#define TIMES_SCREEN_H

#include <stdint.h>

#include "profile.h"

/* Adds one of a table's times to the line, or dashes. The table may be 0. */
void times_write(const ms_table_t *table, uint8_t place);

#endif
