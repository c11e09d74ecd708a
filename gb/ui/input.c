#include "input.h"

/* A power of two. It holds ten presses a second through the longest no-guess deal. */
#define QUEUE_SIZE 128
#define REPEAT_DELAY 14
#define REPEAT_PERIOD 4
#define LONG_PRESS_FRAMES 45

uint32_t input_seed, input_entropy;
volatile uint8_t input_idle;

static uint8_t queue[QUEUE_SIZE];
static volatile uint8_t queue_in, queue_out;
static volatile uint8_t held;
static uint8_t frames_to_repeat;

static void push(uint8_t event)
{
    uint8_t next = (queue_in + 1) & (QUEUE_SIZE - 1);
    if (next != queue_out) {
        queue[queue_in] = event;
        queue_in = next;
    }
    input_idle = 0;
}

static void stir(void)
{
    /* An odd multiplier loses nothing, and carries old timing up into the high bits. */
    input_entropy += (input_entropy << 8) + (input_entropy << 3) + (input_entropy << 16);
    input_entropy ^= DIV_REG;
}

void input_poll(void)
{
    uint8_t buttons = joypad();
    uint8_t pressed = buttons & ~held;

    input_entropy++;
    if (pressed & J_A)
        input_seed = input_entropy;
    if (buttons != held)
        stir();
    held = buttons;

    if (pressed & INPUT_DIRECTIONS) {
        frames_to_repeat = REPEAT_DELAY;
    } else if ((buttons & INPUT_DIRECTIONS) && !--frames_to_repeat) {
        frames_to_repeat = REPEAT_PERIOD;
        /* Repeats that piled up while the game was busy would overshoot. */
        if (queue_in == queue_out)
            pressed |= buttons & INPUT_DIRECTIONS;
    }

    /* The directions are the low bits, so a move comes before a press in the same frame. */
    for (uint8_t button = 1; pressed; button <<= 1, pressed >>= 1)
        if (pressed & 1)
            push(button);
}

uint8_t input_take(void)
{
    if (queue_out == queue_in)
        return 0;
    uint8_t event = queue[queue_out];
    queue_out = (queue_out + 1) & (QUEUE_SIZE - 1);
    return event;
}

void input_sleep(void)
{
    disable_interrupts();
    input_idle = queue_in == queue_out;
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

uint8_t input_is_long_press(uint8_t button)
{
    for (uint8_t frames = LONG_PRESS_FRAMES; frames && (held & button); frames--)
        wait_vbl_done();
    return held & button;
}
