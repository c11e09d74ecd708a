/* Buttons. An interrupt queues each press, so none is lost while the game is busy. */
#ifndef INPUT_H
#define INPUT_H

#include <gb/gb.h>
#include <setjmp.h> /* after gb.h, without which GBDK's does not compile */
#include <stdint.h>

#define A_AND_B (J_A | J_B)
#define INPUT_DIRECTIONS (J_LEFT | J_RIGHT | J_UP | J_DOWN)

/* An event is one J_ button, or one of these: Select held, with Right or Down; with Left or Up.
 * So Select alone is known only once it is let go. */
enum { INPUT_NEXT = J_START + 1, INPUT_PREVIOUS };

/* Made from the timing of the presses and releases, up to the latest press of A. */
extern uint32_t input_seed;

/* Counts frames, and is stirred after a button has changed. */
extern uint32_t input_entropy;

/* Set while the game waits for a press with nothing left to do. */
extern volatile uint8_t input_idle;

/* The buttons that are down. */
extern volatile uint8_t input_held;

/* The event that was last taken. */
extern uint8_t input_latest;

/* Where A+B+Select+Start leads, from input_take or input_await_reset. */
extern jmp_buf input_reset_point;

/* Once a frame, from an interrupt. */
void input_poll(void);

/* The next event, or 0. */
uint8_t input_take(void);

/* Forgets the events that are waiting. */
void input_flush(void);

/* From now until A, B, Start and Select have been left alone for a third of a second, the D-pad
 * gives no events and input_may_be_mashed is true. */
void input_expect_mashing(void);
uint8_t input_may_be_mashed(void);

/* Sleeps until the next interrupt. */
void input_sleep(void);

/* Waits for the next event. */
uint8_t input_wait(void);

/* Nobody presses four buttons in one frame. This tells whether those that are down may yet prove
 * to be the first of a reset. */
uint8_t input_reset_may_follow(void);

/* Waits until that is known, and returns only if it was not. */
void input_await_reset(void);

#endif
