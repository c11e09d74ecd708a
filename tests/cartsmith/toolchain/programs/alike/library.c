/* The standard headers that both toolchains have. */
#include "results.h"
#include <assert.h>
#include <ctype.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

char text[256];
jmp_buf jump;
atomic_flag flag = ATOMIC_FLAG_INIT;
uint8_t pairs[] = {0x31, 0x12, 0x33, 0x24, 0x15, 0x36};

#define FOR_EVERY_CHAR(function, recorded)                                                         \
    for (uint16_t code = 0; code < 256; code++)                                                    \
        text[code] = function((char)code);                                                         \
    RESULT(digest(text, sizeof text), recorded)

int by_high_digit(const void *left, const void *right)
{
    return (*(const uint8_t *)left >> 4) - (*(const uint8_t *)right >> 4);
}

int32_t sum(int first, ...)
{
    va_list rest;
    va_start(rest, first);
    int32_t total = first + va_arg(rest, char);
    total += va_arg(rest, int32_t);
    va_end(rest);
    return total;
}

void characters(void)
{
    FOR_EVERY_CHAR(isalpha, 0x0124);
    FOR_EVERY_CHAR(isupper, 0x8DF0);
    FOR_EVERY_CHAR(islower, 0xB9FB);
    FOR_EVERY_CHAR(isdigit, 0xA279);
    FOR_EVERY_CHAR(toupper, 0xA5FA);
    FOR_EVERY_CHAR(tolower, 0x1F3B);
}

void strings(void)
{
    RESULT(strcmp("a", "d"), -1);
    RESULT(strcmp("ad", "a"), 1);
    RESULT(strcmp("\xF0", "a"), 1);
    RESULT(strcmp("a", "\xF0"), -1);
    RESULT(strcmp("same", "same"), 0);
    RESULT(memcmp("a", "d", 1), -1);
    RESULT(memcmp("a\xF0", "ad", 2), 1);
    RESULT(strncmp("ab", "ae", 2), -3);
    RESULT(strncmp("ab", "ae", 1), 0);
    RESULT(strncmp("a", "b", 0), 0);
    RESULT(strncmp("ab", "ab", 300), 0);
    RESULT(strncmp("\xF0", "a", 1), -113);
    RESULT(strncmp("a", "\x80", 1), 225);
    RESULT(strlen("abc"), 3);

    memset(text, 0x100 + '.', 32);
    RESULT(strcpy(text, "ab") == text && strcat(text, "cd") == text, 1);
    RESULT(strncat(text, "efgh", 2) == text && strncat(text, "x", 0) == text, 1);
    RESULT(strncpy(text + 10, "xy", 4) - text, 10);
    RESULT(strncpy(text + 16, "xyz", 2) - text, 16);
    RESULT(memmove(text + 1, text, 5) == text + 1, 1);
    RESULT(memmove(text + 9, text + 10, 5) == text + 9, 1);
    RESULT(digest(text, 32), 0xE18C);
}

void heap(void)
{
    uint8_t *block = malloc(2000);
    RESULT(block != NULL, 1);
    RESULT(malloc(100), 0);
    free(block);
    RESULT(malloc(0), 0);
    RESULT(malloc(2046), 0);
    block = calloc(409, 5);
    RESULT(block && !block[2044], 1);
    block[0] = 9;
    block = realloc(block, 10);
    RESULT(block[0], 9);
    RESULT(malloc(1400) != NULL, 1);
}

void main(void)
{
    characters();
    strings();
    heap();
    RESULT(abs(-3) + labs(-70000) == 70003, 1);
    qsort(pairs, sizeof pairs, 1, by_high_digit);
    RESULT(digest(pairs, sizeof pairs), 0x074D);
    RESULT((uint8_t *)bsearch("\x30", pairs, sizeof pairs, 1, by_high_digit) - pairs, 3);
    RESULT(sum(1, (char)2, 70000L) == 70003, 1);
    RESULT(atomic_flag_test_and_set(&flag), 0);
    RESULT(atomic_flag_test_and_set(&flag), 1);
    static_assert(sizeof jump == 4, "a return address and a stack pointer");
    if (!setjmp(jump))
        longjmp(jump, 0);
    FINISH();
}
