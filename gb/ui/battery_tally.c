#pragma bank 2

#include "battery_tally.h"

#include "battery.h"
#include "profile.h"

uint8_t battery_count_game(uint8_t listed) BANKED
{
    uint8_t place = ms_count_game(listed);
    battery_save_profile();
    return place;
}
