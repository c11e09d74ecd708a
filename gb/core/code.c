#ifdef __SDCC
#pragma bank 2
#endif

#include "code.h"

#define DIGIT_BITS 5
#define DIGIT_MASK (MS_CODE_BASE - 1)

enum { WIDTH, HEIGHT, ROW, COL, MINES_HIGH, MINES_LOW, SEED, EXTRAS = SEED + 6, CHECK };

#define EXTRAS_SEED 0x03
#define EXTRAS_NO_GUESS 0x04
#define EXTRAS_VERSION 0x18

/* x^5 + x^2 + 1: arithmetic in GF(32) catches any one wrong digit and any two swapped. */
#define CHECK_POLYNOMIAL 0x25

const char ms_code_alphabet[MS_CODE_BASE + 1] = "0123456789ABCDEFGHJKMNPQRSTVWXYZ";

static uint8_t check_digit(const uint8_t *digits)
{
    uint8_t check = 1;
    for (uint8_t i = 0; i < CHECK; i++) {
        check = (uint8_t)((check ^ digits[i]) << 1);
        if (check & MS_CODE_BASE)
            check ^= CHECK_POLYNOMIAL;
    }
    return check;
}

void ms_code_write(const ms_setup_t *setup, uint8_t *digits)
{
    uint32_t seed = setup->seed;
    uint8_t *digit = digits;
    *digit++ = setup->width - 1;
    *digit++ = setup->height - 1;
    *digit++ = setup->first.row;
    *digit++ = setup->first.col;
    *digit++ = (uint8_t)(setup->mines >> DIGIT_BITS);
    *digit++ = setup->mines & DIGIT_MASK;
    for (uint8_t i = SEED; i < EXTRAS; i++) {
        *digit++ = seed & DIGIT_MASK;
        seed >>= DIGIT_BITS;
    }
    *digit++ = (uint8_t)seed | (setup->no_guess ? EXTRAS_NO_GUESS : 0);
    *digit = check_digit(digits);
}

uint8_t ms_code_read(ms_setup_t *setup, const uint8_t *digits)
{
    uint8_t extras = digits[EXTRAS];
    if (digits[CHECK] != check_digit(digits) || (extras & EXTRAS_VERSION))
        return 0;
    uint32_t seed = extras & EXTRAS_SEED;
    for (uint8_t i = EXTRAS - 1; i >= SEED; i--)
        seed = seed << DIGIT_BITS | digits[i];
    setup->seed = seed;
    setup->width = digits[WIDTH] + 1;
    setup->height = digits[HEIGHT] + 1;
    setup->first.row = digits[ROW];
    setup->first.col = digits[COL];
    setup->mines = (uint16_t)(digits[MINES_HIGH] << DIGIT_BITS | digits[MINES_LOW]);
    setup->no_guess = (extras & EXTRAS_NO_GUESS) != 0;
    return ms_setup_is_legal(setup);
}
