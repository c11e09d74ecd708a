#include "line.h"

#include <string.h>

#include "row.h"
#include "tiles.h"

static uint8_t piece_start, column;

void line_begin(void)
{
    memset(row_buffer, ' ', LINE_WIDTH);
    line_at(1);
}

void line_at(uint8_t at) { piece_start = column = at; }

void line_tile(uint8_t tile)
{
    if (column < LINE_WIDTH)
        row_buffer[column++] = tile;
}

void line_text(const char *text)
{
    while (*text)
        line_tile(*text++);
}

/* By subtraction: the SM83 cannot divide. */
static void write_digits(uint16_t number, uint8_t least)
{
    static const uint16_t powers[] = {1, 10, 100, 1000, 10000};
    const uint16_t *power = powers + least - 1;
    while (power != powers + 4 && number >= power[1])
        power++;
    for (;; power--) {
        uint16_t step = *power;
        uint8_t digit = '0';
        for (; number >= step; number -= step)
            digit++;
        line_tile(digit);
        if (power == powers)
            return;
    }
}

void line_number(uint16_t number) { write_digits(number, 1); }

void line_decimal(uint16_t whole, uint8_t hundredths)
{
    write_digits(whole, 1);
    line_tile('.');
    write_digits(hundredths, 2);
}

void line_align_right(void)
{
    uint8_t to = LINE_WIDTH - 1;
    if (column >= to)
        return;
    while (column > piece_start) {
        row_buffer[--to] = row_buffer[--column];
        row_buffer[column] = ' ';
    }
}

static void draw(uint8_t row, const uint8_t *palettes)
{
    row_length = LINE_WIDTH;
    row_draw(TEXT_MAP + row * MAP_SIDE, palettes);
}

void line_draw(uint8_t row) { draw(row, tile_palettes); }

void line_draw_accent(uint8_t row) { draw(row, tile_accent_palettes); }
