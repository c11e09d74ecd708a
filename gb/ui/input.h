/* Buttons. An interrupt queues each press, so none is lost while the game is busy. */
#ifndef INPUT_H
#define INPUT_H

#include <gb/gb.h>
#include <stdint.h>

#define INPUT_DIRECTIONS (J_LEFT | J_RIGHT | J_UP | J_DOWN)

/* Made from the timing of every press and release, up to the latest press of A. */
extern uint32_t input_seed;

/* Counts frames, and is stirred whenever a button changes. */
extern uint32_t input_entropy;

/* Set while the game waits for a press with nothing left to do. */
extern volatile uint8_t input_idle;

/* Once a frame, from an interrupt. */
void input_poll(void);

/* The next event, which is one J_ button, or 0. */
uint8_t input_take(void);

/* Sleeps until the next interrupt. */
void input_sleep(void);

/* Waits for the next event. */
uint8_t input_wait(void);

/* Waits until the button is let go, or has been down for most of a second. Returns which. */
uint8_t input_is_long_press(uint8_t button);

#endif
