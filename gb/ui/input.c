#include "input.h"

#include "no_guess.h"

/* A power of two. It holds ten presses a second through the longest no-guess deal. */
#define QUEUE_SIZE 128

#define RESET_BUTTONS (J_A | J_B | J_SELECT | J_START)

/* In frames. */
#define REPEAT_DELAY 12
#define REPEAT_PERIOD 3
#define TURN_TIME 4   /* for a thumb to roll from a repeating direction to the next */
#define TURN_DELAY 6  /* the repeat's delay after that: a short tap is still one step */
#define RESET_TIME 15 /* from the first button of a reset to the second */
#define CALM_TIME 20  /* with no press but the D-pad's: the player is not mashing */

/* What Select has been used for since it went down. */
enum { SELECT_OTHER, SELECT_ALONE, SELECT_JUMPED };

uint32_t input_seed, input_entropy;
volatile uint8_t input_idle, input_held;
uint8_t input_latest;
jmp_buf input_reset_point;

static uint8_t queue[QUEUE_SIZE];
static volatile uint8_t queue_in, queue_out;
static volatile uint8_t reset_wanted, frames_for_reset, frames_to_calm;
static uint8_t frames_to_repeat, frames_to_turn, select_use, unstirred;

static void push(uint8_t event)
{
    uint8_t next = (queue_in + 1) & (QUEUE_SIZE - 1);
    if (frames_to_calm && (event <= INPUT_DIRECTIONS || event >= INPUT_NEXT))
        return;
    if (next != queue_out) {
        queue[queue_in] = event;
        queue_in = next;
    }
    input_idle = 0;
}

/* The directions are the low bits, so a move comes before a press in the same frame. */
static void push_each(uint8_t buttons)
{
    for (uint8_t button = 1; buttons; button <<= 1, buttons >>= 1)
        if (buttons & 1)
            push(button);
}

static void stir(void)
{
    /* An odd multiplier loses nothing, and carries old timing up into the high bits. */
    input_entropy += (input_entropy << 8) + (input_entropy << 3) + (input_entropy << 16);
    input_entropy ^= DIV_REG;
}

/* The directions that take a step in this frame. */
static uint8_t steps(uint8_t pressed)
{
    uint8_t directions = input_held & INPUT_DIRECTIONS;
    if (!directions) {
        if (frames_to_turn)
            frames_to_turn--;
        return 0;
    }
    if (pressed) {
        frames_to_repeat = frames_to_turn ? TURN_DELAY : REPEAT_DELAY;
        if (pressed == directions) /* so that taps do not keep the run going */
            frames_to_turn = 0;
        return pressed;
    }
    if (!frames_to_repeat || --frames_to_repeat)
        return 0;
    frames_to_repeat = REPEAT_PERIOD;
    frames_to_turn = TURN_TIME + 1;
    /* Repeats that piled up while the game was busy would overshoot. */
    return queue_in == queue_out ? directions : 0;
}

/* Of the presses of A, B and Start, those that are not on the way to a reset. */
static uint8_t actions(uint8_t pressed)
{
    uint8_t held = input_held & RESET_BUTTONS;
    pressed &= A_AND_B | J_START;
    if (select_use == SELECT_JUMPED)
        held &= ~J_SELECT;
    if (held == J_START)
        return pressed;
    /* One of A and B may still be down, as a fast thumb rolls to the other. */
    return (held & ~A_AND_B) || pressed == A_AND_B ? 0 : pressed;
}

static void note_presses(uint8_t pressed)
{
    uint8_t held = input_held & RESET_BUTTONS;
    if (pressed & J_B)
        ms_deal_cancelled = 1;
    if (pressed & RESET_BUTTONS)
        frames_for_reset = RESET_TIME;
    /* A direction that is held into a menu must not move its pointer. */
    if (pressed & (J_START | J_SELECT))
        frames_to_repeat = frames_to_turn = 0;
    if (held == RESET_BUTTONS && (pressed & RESET_BUTTONS)) {
        reset_wanted = 1;
        input_idle = 0;
    }
    uint8_t directions = (pressed & J_SELECT ? input_held : pressed) & INPUT_DIRECTIONS;
    if (held == J_SELECT && directions) {
        select_use = SELECT_JUMPED;
        push(directions & (J_RIGHT | J_DOWN) ? INPUT_NEXT : INPUT_PREVIOUS);
    } else if (pressed == J_SELECT && held == J_SELECT) {
        select_use = SELECT_ALONE;
    } else if (select_use == SELECT_ALONE) {
        select_use = SELECT_OTHER;
    }
}

void input_poll(void)
{
    uint8_t buttons = joypad();
    uint8_t pressed = buttons & ~input_held;

    input_entropy++;
    if (frames_for_reset)
        frames_for_reset--;
    if (frames_to_calm)
        frames_to_calm = pressed & ~INPUT_DIRECTIONS ? CALM_TIME : frames_to_calm - 1;
    if (buttons != input_held) {
        if (pressed & J_A)
            input_seed = input_entropy;
        unstirred = 1;
        input_held = buttons;
        if (!(buttons & J_SELECT)) {
            if (select_use == SELECT_ALONE)
                push(J_SELECT);
            select_use = SELECT_OTHER;
        }
        if (pressed)
            note_presses(pressed);
    } else if (unstirred && input_idle) { /* not before, since it would slow the move down */
        unstirred = 0;
        stir();
    }
    if (buttons & J_SELECT)
        push_each(actions(pressed));
    else if (buttons | frames_to_turn)
        push_each(steps(pressed & INPUT_DIRECTIONS) | actions(pressed));
}

void input_flush(void) { queue_out = queue_in; }

void input_expect_mashing(void) { frames_to_calm = CALM_TIME; }

uint8_t input_may_be_mashed(void) { return frames_to_calm; }

static void reset_if_wanted(void)
{
    if (reset_wanted) {
        reset_wanted = frames_to_calm = 0;
        input_flush();
        longjmp(input_reset_point, 1);
    }
}

uint8_t input_take(void)
{
    reset_if_wanted();
    if (queue_out == queue_in)
        return 0;
    input_latest = queue[queue_out];
    queue_out = (queue_out + 1) & (QUEUE_SIZE - 1);
    return input_latest;
}

void input_sleep(void)
{
    disable_interrupts();
    input_idle = queue_in == queue_out && !reset_wanted;
    enable_interrupts();
    if (input_idle)
        __asm__("halt\n nop");
    input_idle = 0;
}

uint8_t input_wait(void)
{
    uint8_t event;
    while (!(event = input_take()))
        input_sleep();
    return event;
}

uint8_t input_reset_may_follow(void)
{
    uint8_t held = input_held & RESET_BUTTONS;
    uint8_t several = held & (uint8_t)(held - 1);
    return several || (held && frames_for_reset);
}

void input_await_reset(void)
{
    while (input_reset_may_follow() && !reset_wanted)
        wait_vbl_done();
    reset_if_wanted();
}
