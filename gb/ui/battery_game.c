#pragma bank 2

#include "battery_game.h"

#include "camera.h"
#include "resume.h"
#include "session.h"

void battery_save_clock(void) BANKED
{
    const ms_clock_t *clock = session_clock();
    ENABLE_RAM;
    ms_save_clock(clock, &cursor);
    DISABLE_RAM;
}

void battery_save_game(void) BANKED
{
    battery_save_clock();
    ENABLE_RAM;
    ms_save_game();
    DISABLE_RAM;
}
