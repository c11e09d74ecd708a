/* Start-up, arithmetic and <string.h>. */
#include "check.h"
#include <gb/cgb.h>
#include <gb/gb.h>
#include <stdbool.h>
#include <string.h>

uint8_t zeroed[700];
uint16_t initialised[] = {0x1234, 0x5678};
const char *pointer = "text";
uint8_t buffer[704];
volatile uint8_t u8 = 200, three = 3;
volatile int8_t s8 = -100;
volatile uint16_t u16 = 54321;
volatile int16_t s16 = -12345;
volatile uint32_t u32 = 0xDEADBEEF, v32 = 0x12345;
volatile int32_t s32 = -123456789;
volatile char plain = -1;
uint8_t console, speed;
const uint16_t lengths[] = {0, 1, 2, 3, 4, 5, 7, 255, 256, 257, 700};

static uint8_t counter(void)
{
    static uint8_t calls = 40;
    return ++calls;
}

static uint16_t leading(uint8_t value)
{
    uint16_t count = 0;
    while (count < sizeof buffer - 1 && buffer[count + 1] == value)
        count++;
    return count;
}

void main(void)
{
    for (uint16_t i = 0; i < sizeof zeroed; i++)
        CHECK(zeroed[i] == 0);
    CHECK(initialised[1] == 0x5678 && strlen(pointer) == 4 && counter() == 41);
    CHECK(plain < 0);
    CHECK(u8 * three == 600 && u8 / three == 66 && u8 % three == 2 && s8 / three == -33);
    CHECK((uint16_t)(u16 * u8) == 50760U && u16 / u8 == 271 && s16 % s8 == -45);
    CHECK(u32 * v32 == (uint32_t)(0xDEADBEEFUL * 0x12345UL));
    CHECK(u32 / v32 == 0xDEADBEEFUL / 0x12345UL && u32 % v32 == 0xDEADBEEFUL % 0x12345UL);
    CHECK(s32 / s16 == 10000);
#ifdef CARTSMITH_RUNTIME /* The library of GBDK 4.1.1 gets this wrong. */
    CHECK(s32 % s16 == -6789);
#endif
    CHECK(u32 >> three == 0x1BD5B7DDUL && v32 << three == 0x91A28UL && s32 >> three == -15432099);

    for (uint8_t i = 0; i < sizeof lengths / sizeof *lengths; i++) {
        uint16_t length = lengths[i];
        CHECK(memset(buffer + 1, i + 1, length) == buffer + 1);
        CHECK(leading(i + 1) == length && buffer[0] == 0);
        CHECK(length ? memcmp(buffer + 1, zeroed, length) > 0 : !memcmp(buffer + 1, zeroed, 0));
        CHECK(memcpy(zeroed, buffer + 1, length) == zeroed);
        CHECK(memcmp(buffer + 1, zeroed, length) == 0);
        if (length) {
            zeroed[length - 1] = 0x70;
            CHECK(memcmp(buffer + 1, zeroed, length) < 0);
            CHECK(memcmp(buffer + 1, zeroed, length - 1) == 0);
            zeroed[length - 1] = 0;
        }
    }

    console = _cpu;
    if (_cpu == CGB_TYPE) {
        cpu_fast();
        cpu_fast();
        speed = KEY1_REG & KEY1F_DBLSPEED;
#ifdef CARTSMITH_RUNTIME /* PyBoy lets GBDK's write to KEY1 clear the read-only speed bit. */
        cpu_slow();
        CHECK(!(KEY1_REG & KEY1F_DBLSPEED));
#endif
    }
    FINISH();
}
