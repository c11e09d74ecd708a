/* Widths and letters that GBDK does not know, beside a %h that only GBDK knows. */
#include "results.h"
#include <gbdk/version.h>
#include <stdio.h>
#include <string.h>

char text[40];

#define PRINTS(expected, ...) (sprintf(text, __VA_ARGS__), RESULT(strcmp(text, expected), 0))

void main(void)
{
    PRINTS("5 7 0A x", "%02u %5d %02hx %3s", 5, 7, (uint8_t)10, "x");
#if __GBDK_VERSION >= 450
    PRINTS("ld 2d -3d i", "%ld %12d %-3d %i", 1L);
#endif
    PRINTS("[]", "[%hs]");
    FINISH();
}
