/* Correct code in a switchable bank. None of it may get an error or a warning. */
#pragma bank 255
#include "banks.h"

BANKREF(right)
BANKREF_EXTERN(right)

static const uint8_t own[] = {1, 2, 3, 4};
static void helper(void) { seen += own[seen]; }
static void banked_helper(void) BANKED { helper(); }

void passes_an_address_with_its_bank(void) { seen = peek(BANK(far), far + 2); }
void passes_it_further(void) { seen = peek_by_helper(BANK(far), &far[seen]); }
void passes_it_to_its_own_bank(void) { seen = first_of(far); }
void lets_another_bank_keep_its_own(void) { keep_far(own); }
void passes_its_own_with_its_bank(void) { seen = peek_far(BANK(right), own); }
void passes_a_copy(void)
{
    memcpy(buffer, own, 4);
    say(0, (char *)buffer);
}
void keeps_an_address(void) { kept = seen ? far : own; }
void lets_another_keep_it(void) { keep(far); }
uint8_t compares_addresses(void) { return kept == far || kept - far > 3; }
const Thing *returns_an_address(uint8_t n) { return &things[n]; }
void calls_banked_functions(void)
{
    seen = banked(3);
    banked_helper();
}
void loads_its_own(void)
{
    kept = far;
    set_bkg_data(0, 1, own);
    memcpy(buffer, own, 3);
}
void switches_to_itself(void)
{
    SWITCH_ROM(BANK(right));
    go_to(BANK(right));
}
void switches_the_ram(void)
{
    ENABLE_RAM;
    SWITCH_RAM(1);
}
void clears_8_kib(void) { memset((void *)0x8000, 0, 0x2000); }

void puts_its_bank_back(void)
{
    uint8_t saved = CURRENT_BANK;

    helper();
    SWITCH_ROM(saved);
}

void switches_from_bank_0(void) NONBANKED
{
    uint8_t saved = CURRENT_BANK;

    SWITCH_ROM(BANK(far));
    plain();
    seen = far[1];
    SWITCH_ROM(saved);
}

static void handler(void) NONBANKED { seen++; }
void installs_a_handler(void)
{
    switches_from_bank_0();
    add_LCD(handler);
}
static void handler_with_helper(void) NONBANKED { seen = peek(BANK(far), far) + banked(1); }
static void handler_that_knows(void) NONBANKED
{
    SWITCH_ROM(2);
    plain();
    SWITCH_ROM(1);
}
void installs_careful_handlers(void)
{
    add_VBL(switches_from_bank_0);
    add_VBL(handler_with_helper);
    add_TIM(handler_that_knows);
}

/* As code, these would be calls, jumps, reads and switches. */
typedef struct {
    uint8_t before;
    const void *address;
    uint8_t after;
} Entry;
#define ENTRIES(name, before, address, after)                                                      \
    const Entry name[] = {{before, address, after}, {before, address, after}};
ENTRIES(like_calls, 0xCD, plain, 0)
ENTRIES(like_jumps, 0xC3, plain, 0)
ENTRIES(like_reads, 0x21, far, 0x7E)
const Entry like_a_whole_function = {0xCD, plain, 0xC9};
const uint8_t like_a_switch[] = {0x3E, 0x02, 0xEA, 0x00, 0x20, 0xC9};
void (*const functions[])(void) = {plain, helper};
