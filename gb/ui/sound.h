/* Sound effects and jingles, on the two pulse channels and the noise channel. */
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

/* Switches the sound on. Call it before the interrupt that calls sound_tick is installed. */
void sound_init(void);

/* Muting silences at once and forgets what was playing. */
void sound_set_muted(uint8_t muted);

/* Starts an effect at the next tick. It replaces the one that is playing, except that SOUND_MOVE
 * is dropped while another plays. Safe with interrupts on. */
void sound_play(uint8_t effect);

/* Call once a frame, from an interrupt. */
void sound_tick(void);

#endif
