/* The window at the bottom of the screen: a status bar, a line of dialogue, or the title's menu. */
#ifndef PANEL_H
#define PANEL_H

#include <gb/gb.h>
#include <stdint.h>

/* The screen line at which each starts. */
#define STATUS_TOP 128
#define DIALOGUE_TOP 96

extern volatile uint8_t panel_top;

void panel_start(void) BANKED;

/* The room's name, which is one of `labels`, and the hero's hearts. */
void panel_show_status(uint8_t name) BANKED;
void panel_show_health(void) BANKED;

/* Opens the panel, for the two functions below. */
void panel_show_frame(void) BANKED;
/* Types one of `lines`, and returns once the player has read it. */
void panel_say(uint16_t line) BANKED;
/* Offers two of `labels`, with the arrow first at `chosen`. Returns 0 or 1. */
uint8_t panel_choose(uint8_t first, uint8_t second, uint8_t chosen) BANKED;

#endif
