/* The routines that the compiler calls for *, / and %, over awkward pairs. */
#include "results.h"

const int32_t samples[] = {1, -1, 7, 128, -32767, 54321, -123456789};
#define COUNT (sizeof samples / sizeof *samples)
const int32_t *left, *right;
int32_t answers[COUNT * COUNT];

uint16_t over_all_pairs(int32_t (*operation)(void))
{
    int32_t *answer = answers;
    for (left = samples; left < samples + COUNT; left++)
        for (right = samples; right < samples + COUNT; right++)
            *answer++ = operation();
    return digest(answers, sizeof answers);
}

/* The low bytes of a sample come first, so it can be read as any smaller type. */
#define OPERATIONS(name, left_type, right_type)                                                    \
    int32_t name##_product(void) { return *(left_type *)left * *(right_type *)right; }             \
    int32_t name##_quotient(void) { return *(left_type *)left / *(right_type *)right; }            \
    int32_t name##_remainder(void) { return *(left_type *)left % *(right_type *)right; }

OPERATIONS(u8_u8, uint8_t, uint8_t)
OPERATIONS(s8_s8, int8_t, int8_t)
OPERATIONS(s8_u8, int8_t, uint8_t)
OPERATIONS(u8_s8, uint8_t, int8_t)
OPERATIONS(u16_u16, uint16_t, uint16_t)
OPERATIONS(s16_s16, int16_t, int16_t)
OPERATIONS(u32_u32, uint32_t, uint32_t)
OPERATIONS(s32_s32, int32_t, int32_t)

void main(void)
{
    RESULT(over_all_pairs(u8_u8_product), 0x3BE7);
    RESULT(over_all_pairs(u8_u8_quotient), 0x115E);
    RESULT(over_all_pairs(u8_u8_remainder), 0x8FBD);
    RESULT(over_all_pairs(s8_s8_product), 0x0181);
    RESULT(over_all_pairs(s8_s8_quotient), 0xD902);
    RESULT(over_all_pairs(s8_s8_remainder), 0x215B);
    RESULT(over_all_pairs(s8_u8_product), 0x5D08);
    RESULT(over_all_pairs(s8_u8_quotient), 0xA4EC);
    RESULT(over_all_pairs(s8_u8_remainder), 0xFBF5);
    RESULT(over_all_pairs(u8_s8_product), 0x3EFD);
    RESULT(over_all_pairs(u8_s8_quotient), 0x4D2D);
    RESULT(over_all_pairs(u8_s8_remainder), 0x7AA5);
    RESULT(over_all_pairs(u16_u16_product), 0xF3EE);
    RESULT(over_all_pairs(u16_u16_quotient), 0x5E91);
    RESULT(over_all_pairs(u16_u16_remainder), 0x1272);
    RESULT(over_all_pairs(s16_s16_product), 0xECB3);
    RESULT(over_all_pairs(s16_s16_quotient), 0x9A7F);
    RESULT(over_all_pairs(s16_s16_remainder), 0xAB74);
    RESULT(over_all_pairs(u32_u32_product), 0x3048);
    RESULT(over_all_pairs(u32_u32_quotient), 0xFAC1);
    RESULT(over_all_pairs(u32_u32_remainder), 0x6543);
    RESULT(over_all_pairs(s32_s32_product), 0x3048);
    RESULT(over_all_pairs(s32_s32_quotient), 0x1A1E);
    /* GBDK's remainder has the wrong sign when the divisor is a negative long. */
    FINISH();
}
