/* Drives gb/core with seeded random input, for test_sanitizers.py.
 * usage: stress games|records|codes ROUNDS. Prints how many rounds reached the interesting case. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "board.h"
#include "code.h"
#include "game.h"
#include "hint.h"
#include "profile.h"
#include "resume.h"
#include "score.h"
#include "slots.h"
#include "view.h"

#define CHECK(condition)                                                                           \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            fprintf(stderr, "stress.c:%d: round %u: %s\n", __LINE__, round_number, #condition);    \
            exit(1);                                                                               \
        }                                                                                          \
    } while (0)

/* The longest payloads that slots.c has room for. */
static const uint16_t payload_limits[MS_RECORDS] = {0x0020 - 7, 0x0500 - 7, 0x0A80 - 7};

static uint32_t round_number;

static uint32_t below(uint32_t bound)
{
    static uint64_t state = 1;
    state = state * 6364136223846793005u + 1442695040888963407u;
    return (uint32_t)(state >> 32) % bound;
}

static void fill_with_noise(void *memory, size_t length)
{
    for (uint8_t *byte = memory; length; length--)
        *byte++ = (uint8_t)below(256);
}

static uint8_t any_side(uint8_t largest)
{
    uint8_t upper = below(2) ? largest : 8;
    return below(4) ? MS_MIN_SIDE + below(upper - MS_MIN_SIDE + 1) : largest;
}

static ms_setup_t any_setup(uint8_t max_width)
{
    ms_setup_t setup = {.seed = below(UINT32_MAX)};
    setup.width = any_side(max_width);
    setup.height = any_side(MS_MAX_HEIGHT);
    uint16_t cells = setup.width * setup.height;
    setup.mines = 1 + below(below(4) ? cells / 4 : cells - 1);
    setup.first.row = below(setup.height);
    setup.first.col = below(setup.width);
    setup.no_guess = below(2);
    setup.win_rule = MS_WIN_OPEN + below(3);
    return setup;
}

static void check_counters(void)
{
    uint16_t opened = ms_count_cells(MS_CELL_OPEN),
             hit = ms_count_cells(MS_CELL_OPEN | MS_CELL_MINE);
    CHECK(ms_count_cells(MS_CELL_MINE) == (ms_game.status == MS_READY ? 0 : ms_game.mines));
    CHECK(ms_count_cells(MS_CELL_FLAG) == ms_game.flags);
    CHECK(ms_count_cells(MS_CELL_FLAG | MS_CELL_MINE) == ms_game.flagged_mines);
    CHECK(ms_game.covered_safe + opened - hit == ms_width * ms_height - ms_game.mines);
    CHECK((hit > 0) == (ms_game.status == MS_LOST));
}

static void look(uint8_t views[MS_MAX_HEIGHT][MS_MAX_WIDTH])
{
    for (uint8_t row = 0; row < ms_height; row++)
        for (uint8_t col = 0; col < ms_width; col++)
            views[row][col] = ms_view_of(*ms_cell_at(row, col));
}

/* Mostly a sound move, since a player who only guesses never gets far. */
static void move(void)
{
    static uint8_t before[MS_MAX_HEIGHT][MS_MAX_WIDTH], after[MS_MAX_HEIGHT][MS_MAX_WIDTH];
    uint8_t row = below(ms_height), col = below(ms_width);
    uint8_t hint = below(2) ? ms_find_hint(row, col) : MS_HINT_NONE;
    if (hint != MS_HINT_NONE) {
        row = ms_hint.cell.row;
        col = ms_hint.cell.col;
        CHECK(row < ms_height && col < ms_width);
        CHECK((hint == MS_HINT_MINE) == ((*ms_cell_at(row, col) & MS_CELL_MINE) != 0));
    }
    uint8_t flags = (*ms_cell_at(row, col) & (MS_CELL_MINE | MS_CELL_FLAG)) != 0;
    if (!below(16))
        flags = !flags;
    if (!below(32)) {
        row += below(2) * ms_height;
        col += below(2) * ms_width;
    }
    /* Nothing may be kept in the working memory from one call to the next. */
    memset(ms_scratch, (int)below(256), sizeof ms_scratch);
    memset(&ms_work, (int)below(256), sizeof ms_work);

    look(before);
    ms_open_would_lose(row, col);
    if (!below(8))
        ms_flag_around(row, col);
    else
        flags ? ms_toggle_flag(row, col) : ms_open(row, col);
    look(after);
    CHECK(ms_game.changed_end <= ms_height);
    for (row = 0; row < ms_height; row++)
        if (row < ms_game.changed_top || row >= ms_game.changed_end)
            CHECK(!memcmp(before[row], after[row], ms_width));
    check_counters();
}

static void play(uint16_t moves)
{
    for (; moves && ms_game.status <= MS_PLAYING; moves--)
        move();
    if (ms_game.status != MS_READY)
        CHECK(ms_3bv_left() <= ms_game.covered_safe && ms_3bv() >= 1);
}

static uint8_t switch_on(void)
{
    ms_place_t cursor;
    fill_with_noise(&ms_game, sizeof ms_game);
    memset(ms_cells, (int)below(256), sizeof ms_cells);
    ms_profile_load();
    CHECK(ms_profile.table_count <= MS_MAX_TABLES);
    if (!ms_resume_game(&cursor))
        return 0;
    CHECK(cursor.row < ms_height && cursor.col < ms_width);
    CHECK(ms_clock.parts < MS_CLOCK_PARTS_PER_SECOND);
    check_counters();
    return 1;
}

/* Returns whether the game got under way and was saved. */
static uint8_t start_and_save(uint16_t moves)
{
    ms_setup_t setup = any_setup(MS_MAX_WIDTH);
    CHECK(ms_new_game(&setup));
    play(moves);
    if (ms_game.status != MS_PLAYING)
        return 0;
    ms_clock.seconds = below(UINT16_MAX);
    ms_clock.parts = below(MS_CLOCK_PARTS_PER_SECOND);
    ms_save_clock(&ms_clock, &setup.first);
    ms_save_game();
    return 1;
}

static void end_game(void)
{
    CHECK(ms_count_game(below(2)) <= MS_BEST_TIMES);
    ms_profile_save();
}

static uint8_t one_game(void)
{
    if (start_and_save(below(10)))
        CHECK(switch_on());
    play(100);
    end_game();
    return ms_game.status == MS_WON;
}

/* Damages a record and makes its checksum right again, so that the damage reaches the parser. */
static void forge(uint8_t record)
{
    static uint8_t payload[MS_SRAM_SIZE];
    const uint8_t *stored = ms_record_read(record);
    if (!stored)
        return;
    uint16_t length = ms_record_length;
    memcpy(payload, stored, length);
    if (!below(8))
        length = 1 + below(payload_limits[record]);
    for (uint8_t changes = below(4); changes; changes--) {
        uint8_t *byte = payload + below(below(2) && length > 16 ? 16 : length);
        *byte = below(2) ? below(256) : *byte ^ 1u << below(8);
    }
    ms_record_begin(record);
    ms_record_append(payload, length);
    ms_record_commit();
}

static uint8_t one_damaged_save(void)
{
    start_and_save(2);
    forge(below(MS_RECORDS));
    if (!below(4)) {
        uint16_t start = below(MS_SRAM_SIZE / 256) * 256 + below(8);
        fill_with_noise(ms_sram + start, below(2) ? 1 : below(MS_SRAM_SIZE - start));
    }
    uint8_t resumed = switch_on();
    if (resumed) {
        play(3);
        end_game();
    }
    return resumed;
}

static uint8_t one_code(void)
{
    uint8_t digits[MS_CODE_DIGITS], again[MS_CODE_DIGITS];
    ms_setup_t setup = any_setup(MS_CODE_BASE);
    ms_code_write(&setup, digits);
    for (uint8_t changes = below(MS_CODE_DIGITS); changes; changes--)
        digits[below(MS_CODE_DIGITS)] = below(MS_CODE_BASE);
    if (!ms_code_read(&setup, digits))
        return 0;
    ms_code_write(&setup, again);
    CHECK(!memcmp(digits, again, sizeof digits));
    CHECK(ms_new_game(&setup));
    ms_open(setup.first.row, setup.first.col);
    CHECK(ms_game.status != MS_LOST);
    return 1;
}

int main(int argc, char **argv)
{
    CHECK(argc == 3);
    uint8_t (*one_round)(void) = !strcmp(argv[1], "games")     ? one_game
                                 : !strcmp(argv[1], "records") ? one_damaged_save
                                                               : one_code;
    static uint8_t sram[MS_SRAM_SIZE];
    ms_sram = sram;
    fill_with_noise(sram, sizeof sram);
    CHECK(!switch_on());
    uint32_t reached = 0;
    for (uint32_t rounds = (uint32_t)atol(argv[2]); round_number < rounds; round_number++)
        reached += one_round();
    printf("%u\n", reached);
    return 0;
}
