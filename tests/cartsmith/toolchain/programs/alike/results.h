/* Leaves each result in memory, with its line and the value that GBDK gives. */
#include <stdint.h>

struct result {
    uint16_t line, value, recorded;
};

volatile struct result results[100];
volatile uint8_t result_count, done;

void note(uint16_t line, uint16_t value, uint16_t recorded)
{
    volatile struct result *result = &results[result_count++];
    result->line = line;
    result->value = value;
    result->recorded = recorded;
}

/* Depends on every byte, and on their order. */
uint16_t digest(const void *start, uint16_t length)
{
    uint16_t sum = 0;
    for (const uint8_t *byte = start; length; length--)
        sum = (sum << 1 | sum >> 15) + (*byte++ ^ length) + (sum >> 3);
    return sum;
}

uint8_t is_zero(const volatile void *start, uint16_t length)
{
    for (const volatile uint8_t *byte = start; length; length--)
        if (*byte++)
            return 0;
    return 1;
}

#define RESULT(value, recorded) note(__LINE__, (uint16_t)(value), (uint16_t)(recorded))
#define FINISH() (done = 0xD5)
