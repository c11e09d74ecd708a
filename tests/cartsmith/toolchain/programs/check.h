/* What a test program tells the test: the first line that failed, and that it has finished. */
#include <stdint.h>

volatile uint16_t failed_line;
volatile uint8_t done;

void check(uint8_t holds, uint16_t line)
{
    if (!holds && !failed_line)
        failed_line = line;
}

#define CHECK(condition) check((condition) != 0, __LINE__)
#define FINISH() (done = 0xD5)
