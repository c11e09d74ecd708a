#ifdef __SDCC
#pragma bank 1
#endif

#include "hint.h"

#include "solver.h"

#define NEWS MS_UNKNOWN

ms_hint_t ms_hint;

static ms_place_t cursor;
static uint8_t *hinted;

static uint8_t apart(uint8_t a, uint8_t b) { return a > b ? a - b : b - a; }

/* Of the cells whose `bits` are `wanted`, hints the first that takes the fewest steps to reach.
 * Returns whether there is one. */
static uint8_t choose_nearest(uint8_t bits, uint8_t wanted)
{
    uint8_t nearest = UINT8_MAX;
    uint8_t *row_start = ms_scratch + MS_STRIDE + 1;
    for (uint8_t row = 0; row < ms_height; row++, row_start += MS_STRIDE) {
        uint8_t rows_away = apart(row, cursor.row);
        if (rows_away >= nearest)
            break;
        uint8_t *cell = row_start;
        for (uint8_t col = 0; col != ms_width; col++) {
            if ((uint8_t)(*cell++ & bits) != wanted)
                continue;
            uint8_t distance = rows_away + apart(col, cursor.col);
            if (distance >= nearest)
                continue;
            nearest = distance;
            ms_hint.cell.row = row;
            ms_hint.cell.col = col;
            hinted = cell - 1;
        }
    }
    return nearest != UINT8_MAX;
}

static void add_proof(const uint8_t *number)
{
    ms_place_t *place = &ms_hint.proofs[ms_hint.proof_count++];
    uint16_t offset = (uint16_t)(number - (ms_scratch + MS_STRIDE + 1));
    uint8_t row = 0;
    for (; offset >= MS_STRIDE; offset -= MS_STRIDE)
        row++;
    place->row = row;
    place->col = (uint8_t)offset;
}

static uint8_t is_number(const uint8_t *cell) { return *ms_board_cell(cell) & MS_CELL_OPEN; }

static uint8_t proves_alone(const uint8_t *number)
{
    uint8_t need = *number & MS_NEED;
    return !need || need == ms_count_bits(ms_unknown_around(number));
}

/* The number with which this one proves the hinted cell, its neighbour `bit`; or 0. */
static const uint8_t *find_partner(const uint8_t *number, uint8_t bit)
{
    uint8_t around = ms_unknown_around(number);
    for (const ms_partner_t *place = ms_partners; place != ms_partners + MS_PARTNERS; place++) {
        uint8_t shared = around & place->ours;
        if (!shared || (shared & bit))
            continue;
        const uint8_t *partner = number + place->step;
        if (!is_number(partner))
            continue;
        uint8_t excess = (*number & MS_NEED) - (*partner & MS_NEED);
        uint8_t mines = around ^ shared;
        if (!(*hinted & MS_IS_MINE)) {
            excess = -excess;
            mines = ms_unknown_around(partner) & (uint8_t)~place->theirs;
        }
        if (excess == ms_count_bits(mines))
            return partner;
    }
    return 0;
}

/* The solver keeps no reasons, so they are worked out again for this one cell. */
static void explain(void)
{
    for (uint8_t numbers = 1; numbers <= MS_MAX_PROOFS; numbers++) {
        uint8_t bit = 1; /* seen from its first neighbour, a cell is the last */
        for (const int8_t *step = ms_neighbour_steps; bit; step++, bit <<= 1) {
            const uint8_t *number = hinted + *step, *partner = 0;
            if (!is_number(number))
                continue;
            if (numbers == 1 ? proves_alone(number) : (partner = find_partner(number, bit)) != 0) {
                add_proof(number);
                if (partner)
                    add_proof(partner);
                return;
            }
        }
    }
}

static uint8_t search(void)
{
    ms_hint.proof_count = 0;

    ms_solver_start(0);
    ms_follow_stack();
    while (!ms_solver_has_news && ms_sweep_pairs())
        continue;
    if (ms_solver_has_news) {
        choose_nearest(MS_KIND, NEWS);
        explain();
        return (*hinted & MS_IS_MINE) ? MS_HINT_MINE : MS_HINT_SAFE;
    }
    if (ms_all_mines_found() && choose_nearest(MS_KIND, MS_UNDECIDED))
        return MS_HINT_SAFE;
    if (ms_all_safe_found() && choose_nearest(MS_KIND | MS_ACCEPTED, MS_UNDECIDED))
        return MS_HINT_MINE;
    return MS_HINT_NONE;
}

uint8_t ms_find_hint(uint8_t row, uint8_t col) MS_BANKED
{
    if (ms_game.status != MS_PLAYING)
        return MS_HINT_NONE;
    cursor.row = row;
    cursor.col = col;
    uint8_t kind = search();
    if (kind != MS_HINT_NONE)
        ms_game.unranked |= MS_UNRANKED_HINT;
    return kind;
}
