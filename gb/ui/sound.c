#include "sound.h"

#include <gb/gb.h>

#include "sound_deny.h"
#include "sound_flag.h"
#include "sound_flood.h"
#include "sound_hint.h"
#include "sound_lose.h"
#include "sound_move.h"
#include "sound_open.h"
#include "sound_select.h"
#include "sound_title.h"
#include "sound_unflag.h"
#include "sound_win.h"

typedef struct {
    uint8_t bank;
    const uint8_t *notes;
} effect_t;

#define EFFECT(name) {BANK(name), name}

/* In the order of sound.h. */
static const effect_t effects[] = {
    EFFECT(sound_move),   EFFECT(sound_open), EFFECT(sound_flood),  EFFECT(sound_flag),
    EFFECT(sound_unflag), EFFECT(sound_deny), EFFECT(sound_select), EFFECT(sound_hint),
    EFFECT(sound_lose),   EFFECT(sound_win),  EFFECT(sound_title),
};

static uint8_t is_muted;

void sound_set_muted(uint8_t muted)
{
    is_muted = muted;
    cs_sound_init();
    if (muted)
        NR52_REG = AUDENA_OFF;
}

void sound_play(uint8_t effect)
{
    if (!is_muted && !(effect == SOUND_MOVE && cs_sound_is_playing()))
        cs_sound_play(effects[effect].bank, effects[effect].notes);
}
