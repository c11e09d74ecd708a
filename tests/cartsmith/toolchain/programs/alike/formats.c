/* sprintf, as GBDK reads a format. */
#include "results.h"
#include <gbdk/version.h>
#include <stdio.h>
#include <string.h>

char text[40];
volatile uint8_t lives = 5;

#define PRINTS(expected, ...) (sprintf(text, __VA_ARGS__), RESULT(strcmp(text, expected), 0))

void main(void)
{
    PRINTS("5|00AB", "%hu|%x", (uint8_t)lives, 0xAB);
    PRINTS("5", "%hu", lives);
    PRINTS("-128 127 255", "%hd %hd %hu", (int8_t)-128, (int8_t)127, (uint8_t)255);
    PRINTS("0F F0", "%hx %hX", (uint8_t)15, (uint8_t)0xF0);
    PRINTS("0 -1 -32768 32767", "%d %d %d %d", 0, -1, -32767 - 1, 32767);
    PRINTS("0 10 10000 65535 FFFF", "%u %u %u %u %X", 0, 10, 10000, 65535U, 0xFFFF);
    PRINTS("ab7", "%c%c%d", (char)'a', (char)'b', 7);
    PRINTS("[] [two words]", "[%s] [%s]", "", "two words");
#if __GBDK_VERSION >= 450
    PRINTS("100%", "100%%");
#endif
    PRINTS("", "");
    FINISH();
}
