/* Plays the effects of `sound` assets, one at a time. It writes only to the channels that the
 * effect uses, so a music driver can keep the others: cartsmith's docs/guide/sound.md shows how.
 *
 *     cs_sound_init();
 *     CRITICAL { add_VBL(cs_sound_tick); }
 *
 *     cs_sound_play(BANK(jump), jump);
 *
 * After cs_music_play, the first two lines are not needed, and do no harm.
 *
 * cs_sound_tick may run in an interrupt while the main loop calls any of the others. The reverse is
 * not safe: do not play or stop from an interrupt that can break into another of these functions.
 */
#ifndef CARTSMITH_SOUND_H
#define CARTSMITH_SOUND_H

#include <stdint.h>

/* The bits of cs_sound_channels() and NAME_CHANNELS. hUGE_mute_mask has the same. */
#define CS_SOUND_PULSE1 0x01
#define CS_SOUND_PULSE2 0x02
#define CS_SOUND_WAVE 0x04
#define CS_SOUND_NOISE 0x08

/* Switches sound on, at full volume, with every channel in both ears. Stops any effect. */
void cs_sound_init(void);

/* Starts `effect` at the next tick. That tick first silences the effect that was playing, and
 * whatever else sounds on the new one's channels. `bank` is BANK(NAME), which is 0 if unbanked. */
void cs_sound_play(uint8_t bank, const uint8_t *effect);

/* Silences the effect and frees its channels, at the next tick. */
void cs_sound_stop(void);

/* Call it once a frame. It maps the effect's ROM bank, and then CURRENT_BANK again.
 * From the first cs_music_play on, the kit does this, and the game's own calls do nothing. */
void cs_sound_tick(void);

/* 1 from cs_sound_play until the effect's last note has faded, or until cs_sound_stop. Else 0. */
uint8_t cs_sound_is_playing(void);

/* The channels that the effect holds, as of the last tick. Music must leave them alone. */
uint8_t cs_sound_channels(void);

#endif
