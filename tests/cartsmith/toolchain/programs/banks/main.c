/* Bank 0, which may do nearly anything. */
#include "banks.h"

uint8_t seen, buffer[16];
const uint8_t *kept;

uint8_t peek(uint8_t bank, const uint8_t *data)
{
    uint8_t saved = CURRENT_BANK;

    if (bank != saved)
        SWITCH_ROM(bank);
    uint8_t value = *data;
    SWITCH_ROM(saved);
    return value;
}

void go_to(uint8_t bank) { SWITCH_ROM(bank); }

uint8_t peek_by_helper(uint8_t bank, const uint8_t *data)
{
    uint8_t saved = CURRENT_BANK;

    if (bank != saved)
        go_to(bank);
    uint8_t value = *data;
    go_to(saved);
    return value;
}

uint8_t sum(const uint8_t *data, uint8_t count)
{
    uint8_t total = 0;

    while (count--)
        total += *data++;
    return total;
}

void load_tiles(const uint8_t *data) { set_sprite_data(0, 2, data); }
void keep(const uint8_t *data) { kept = data; }

void load_and_stay(uint8_t bank, const uint8_t *data)
{
    SWITCH_ROM(bank);
    set_bkg_data(0, 2, data);
}

uint8_t first_in_bank_0(const uint8_t *data) BANKED { return *data; }
void forgotten_in_bank_0(void) BANKED
{
    volatile uint8_t room[9];
    room[8] = seen;
}
void forgotten_with_argument(uint8_t n) BANKED
{
    volatile uint8_t room[9];
    room[8] = n;
}

static void on_blank(void) { seen++; }

void main(void)
{
    add_VBL(on_blank);
    SWITCH_ROM(BANK(far));
    plain();
    set_bkg_data(0, 2, far);
    seen = far[seen] + banked(1);
}
