/* The effects and jingles of assets/assets.yaml. */
#ifndef SOUND_H
#define SOUND_H

#include <stdint.h>

enum {
    SOUND_MOVE,
    SOUND_OPEN,
    SOUND_FLOOD,
    SOUND_FLAG,
    SOUND_UNFLAG,
    SOUND_DENY,
    SOUND_SELECT,
    SOUND_HINT,
    SOUND_LOSE,
    SOUND_WIN,
    SOUND_TITLE
};

/* Stops what is playing, and switches the sound chip on or off. */
void sound_set_muted(uint8_t muted);

/* Replaces the effect that is playing, except that SOUND_MOVE is dropped while another plays. */
void sound_play(uint8_t effect);

#endif
