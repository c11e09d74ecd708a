#ifdef __SDCC
#pragma bank 2
#endif

#include "slots.h"

/* Tests define this to see each byte as it is stored. */
#ifndef MS_SRAM_STORE
#define MS_SRAM_STORE(address, value) (*(volatile uint8_t *)(address) = (value))
#endif

#define FORMAT_VERSION 1
#define WHOLE_MARK 0x4D

enum { MARK, LENGTH_LOW, LENGTH_HIGH, SUM, SUM_OF_SUMS, VERSION, SEQUENCE, PAYLOAD };

/* A record's two slots lie one after the other. */
static const uint16_t first_slots[MS_RECORDS] = {0x0000, 0x0100, 0x0B00};
static const uint16_t slot_sizes[MS_RECORDS] = {0x0020, 0x0500, 0x0A80};

uint8_t *ms_sram;
uint16_t ms_record_length;
uint8_t *ms_record_cursor;
uint8_t ms_record_sums[2];

/* Even numbers go to the first slot, odd ones to the second. */
static uint8_t next_sequences[MS_RECORDS];
static uint8_t *slot_in_writing;

static uint8_t *slot_for(uint8_t record, uint8_t sequence)
{
    uint8_t *slot = ms_sram + first_slots[record];
    return (sequence & 1) ? slot + slot_sizes[record] : slot;
}

static uint16_t length_of(const uint8_t *slot)
{
    return (uint16_t)(slot[LENGTH_HIGH] << 8 | slot[LENGTH_LOW]);
}

static const uint8_t *whole_slot(uint8_t record, uint8_t parity)
{
    const uint8_t *slot = slot_for(record, parity), *byte = slot + VERSION;
    uint16_t left = length_of(slot);
    uint8_t sum = 0, sum_of_sums = 0;
    if (slot[MARK] != WHOLE_MARK || slot[VERSION] != FORMAT_VERSION ||
        (slot[SEQUENCE] & 1) != parity || left > slot_sizes[record] - PAYLOAD)
        return 0;
    for (left += PAYLOAD - VERSION; left; left--) {
        sum += *byte++;
        sum_of_sums += sum;
    }
    return sum == slot[SUM] && sum_of_sums == slot[SUM_OF_SUMS] ? slot : 0;
}

const uint8_t *ms_record_read(uint8_t record)
{
    const uint8_t *newest = whole_slot(record, 0), *second = whole_slot(record, 1);
    if (second && (!newest || (uint8_t)(second[SEQUENCE] - newest[SEQUENCE]) == 1))
        newest = second;
    if (!newest) {
        next_sequences[record] = 0;
        return 0;
    }
    next_sequences[record] = newest[SEQUENCE] + 1;
    ms_record_length = length_of(newest);
    return newest + PAYLOAD;
}

void ms_record_begin(uint8_t record)
{
    static uint8_t summed_header[PAYLOAD - VERSION];
    uint8_t sequence = next_sequences[record]++;
    slot_in_writing = slot_for(record, sequence);
    MS_SRAM_STORE(slot_in_writing + MARK, 0);
    ms_record_cursor = slot_in_writing + VERSION;
    ms_record_sums[0] = ms_record_sums[1] = 0;
    summed_header[0] = FORMAT_VERSION;
    summed_header[1] = sequence;
    ms_record_append(summed_header, sizeof summed_header);
}

#ifndef MS_USE_ASM
void ms_record_append(const void *bytes, uint16_t length)
{
    const uint8_t *byte = bytes;
    do {
        MS_SRAM_STORE(ms_record_cursor++, *byte);
        ms_record_sums[0] += *byte++;
        ms_record_sums[1] += ms_record_sums[0];
    } while (--length);
}
#endif

void ms_record_commit(void)
{
    uint8_t *slot = slot_in_writing;
    uint16_t length = (uint16_t)(ms_record_cursor - slot - PAYLOAD);
    MS_SRAM_STORE(slot + LENGTH_LOW, (uint8_t)length);
    MS_SRAM_STORE(slot + LENGTH_HIGH, (uint8_t)(length >> 8));
    MS_SRAM_STORE(slot + SUM, ms_record_sums[0]);
    MS_SRAM_STORE(slot + SUM_OF_SUMS, ms_record_sums[1]);
    MS_SRAM_STORE(slot + MARK, WHOLE_MARK);
}
