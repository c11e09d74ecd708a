/* Lets the ctypes binding check its idea of the core against this build. */
#include "board.h"
#include "clock.h"
#include "game.h"
#include "hint.h"
#include "profile.h"

#ifndef __SDCC
const uint32_t ms_abi_max_width = MS_MAX_WIDTH;
const uint32_t ms_abi_max_height = MS_MAX_HEIGHT;
const uint32_t ms_abi_sizeof_setup = sizeof(ms_setup_t);
const uint32_t ms_abi_sizeof_game = sizeof(ms_game_t);
const uint32_t ms_abi_sizeof_clock = sizeof(ms_clock_t);
const uint32_t ms_abi_sizeof_hint = sizeof(ms_hint_t);
const uint32_t ms_abi_sizeof_profile = sizeof(ms_profile_t);
#endif
