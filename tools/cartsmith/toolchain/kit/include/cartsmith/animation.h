/* Plays the animations of a `sprites` asset: NAME_anim, and NAME_anim_TAG for each Aseprite tag.
 *
 *     cs_animator_t player;
 *
 *     cs_animation_play(&player, running ? hero_anim_run : hero_anim_idle);
 *     move_metasprite_ex(hero_metasprites[cs_animation_step(&player)], 0, 0, 0, x, y);
 *     vsync();
 */
#ifndef CARTSMITH_ANIMATION_H
#define CARTSMITH_ANIMATION_H

#include <stdint.h>

/* One step: the metasprite `frame` shows for `ticks` frames of the screen. An animation is an array
 * of these. In its last, `ticks` is 0, and `frame` is 1 to loop or 0 to stop. */
typedef struct cs_animation_t {
    uint8_t ticks;
    uint8_t frame;
} cs_animation_t;

/* A slice in one frame. `x` and `y` count from the pivot. All are 0 where the slice is hidden. */
typedef struct cs_box_t {
    int8_t x, y;
    uint8_t w, h;
} cs_box_t;

/* One for each thing that moves. It must start as zeros: a global does, and a local needs `= {0}`.
 * A game may read `frame`, `done` and `animation`. animation.s knows the order of the fields. */
typedef struct cs_animator_t {
    uint8_t ticks_left;
    uint8_t frame; /* what cs_animation_step last returned */
    uint8_t done;  /* 1 once an animation that does not loop has had all its time */
    const cs_animation_t *next;
    const cs_animation_t *animation;
} cs_animator_t;

/* Makes `animation` the one that `animator` plays. If it already is, nothing changes, even when it
 * is done, so this can be called every frame. Animations are told apart by their addresses: to
 * change to one in another ROM bank, use cs_animation_restart. */
void cs_animation_play(cs_animator_t *animator, const cs_animation_t *animation);

/* Plays `animation` from its start, whatever was playing. NULL stops at the present frame. */
void cs_animation_restart(cs_animator_t *animator, const cs_animation_t *animation);

/* Call it once a frame. Returns the index into NAME_metasprites to show: the last one for as long
 * as the animation is done, and 0 before any has been played.
 * If the asset has a `bank`, that bank must be switched in, as for drawing the metasprite. */
uint8_t cs_animation_step(cs_animator_t *animator);

#endif
