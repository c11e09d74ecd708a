/* One frame at a time: the sprites, the scroll and the buttons. */
#ifndef SCREEN_H
#define SCREEN_H

#include <gb/gb.h>
#include <gb/metasprites.h>
#include <stdint.h>

#define FADE_FRAMES 12

/* The buttons that are down, and those that went down in the last frame. */
extern uint8_t held, pressed;

void screen_start(void);
/* Adds a sprite to this frame, at a place in the room. */
void screen_sprite(const metasprite_t *sprite, int16_t x, int16_t y);
/* Shows the frame, and reads the buttons. With no sprite added, the last frame's stay. */
void screen_next_frame(void);

#endif
