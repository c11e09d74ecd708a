/* Records in battery RAM that survive a power cut at any byte. Each has two slots, and a write
 * goes to the older one, whose first byte is cleared before and set after all the rest.
 * docs/minesweeper/formats.md gives the layout. */
#ifndef MS_SLOTS_H
#define MS_SLOTS_H

#include <stdint.h>

#define MS_SRAM_SIZE 8192

enum { MS_RECORD_CLOCK, MS_RECORD_PROFILE, MS_RECORD_GAME, MS_RECORDS };

/* The front end points this at battery RAM, and enables that around each call. */
extern uint8_t *ms_sram;

/* The payload of the newest whole slot, or 0 if neither is whole. Sets ms_record_length.
 * A record is read once before it is first written: that tells which slot is the older. */
const uint8_t *ms_record_read(uint8_t record);
extern uint16_t ms_record_length;

void ms_record_begin(uint8_t record);

/* Writes `length` bytes (at least 1) at ms_record_cursor, and adds them to the two sums. */
void ms_record_append(const void *bytes, uint16_t length);
extern uint8_t *ms_record_cursor;
extern uint8_t ms_record_sums[2];

void ms_record_commit(void);

#endif
