#pragma bank 2

#include "battery.h"

#include "camera.h"
#include "profile.h"
#include "resume.h"
#include "slots.h"

#define SRAM ((uint8_t *)0xA000)

/* Two bytes that no record uses. */
#define SPARE ((volatile uint8_t *)0xA0FE)
#define PATTERN 0x5A

uint8_t battery_has_ram;

/* With no RAM, a read may give the last value on the bus, so one byte would prove nothing. */
static uint8_t ram_remembers(void)
{
    uint8_t first = SPARE[0], second = SPARE[1];
    SPARE[0] = PATTERN;
    SPARE[1] = (uint8_t)~PATTERN;
    uint8_t remembers = SPARE[0] == PATTERN && SPARE[1] == (uint8_t)~PATTERN;
    SPARE[0] = first;
    SPARE[1] = second;
    return remembers;
}

uint8_t battery_load(void) BANKED
{
    ms_sram = SRAM;
    ENABLE_RAM;
    SWITCH_RAM(0);
    battery_has_ram = ram_remembers();
    ms_profile_load();
    uint8_t resumed = ms_resume_game(&cursor);
    DISABLE_RAM;
    return resumed;
}

void battery_save_profile(void) BANKED
{
    ENABLE_RAM;
    ms_profile_save();
    DISABLE_RAM;
}
