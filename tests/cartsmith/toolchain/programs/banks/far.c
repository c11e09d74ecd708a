/* What the other files use, rightly or wrongly. */
#pragma bank 2
#include "banks.h"

BANKREF(far)
const uint8_t far[64] = {1, 2, 3};
const Thing things[4] = {{1, 2, far}};
const char text[] = "far";

void plain(void) { seen++; }
uint8_t banked(uint8_t n) BANKED { return n; }
uint8_t first_of(const uint8_t *data) BANKED { return *data; }
void forgotten(void) BANKED { seen--; }
void say(uint8_t line, const char *words) BANKED { strcpy((char *)buffer + line, words); }
void either_way(uint8_t bank, const uint8_t *data) BANKED
{
    seen = !bank ? *data : peek(bank, data);
}
void keep_far(const uint8_t *data) BANKED { kept = data; }
uint8_t peek_far(uint8_t bank, const uint8_t *data) BANKED { return peek(bank, data); }
