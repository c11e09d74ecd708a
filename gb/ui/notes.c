#pragma bank 2

#include "notes.h"

#include "battery.h"
#include "game.h"
#include "line.h"
#include "panel.h"

typedef struct {
    uint8_t bit;
    const char *word, *sentence;
} reason_t;

/* Of several, the first is given. The last also stands for any that is not known. */
static const reason_t reasons[] = {
    {MS_UNRANKED_RETRY, "retry", "You saw its mines"},
    {MS_UNRANKED_KNOWN_BOARD, "code", "The board is known"},
    {MS_UNRANKED_RESET, "reset", "It undid a loss"},
    {MS_UNRANKED_HINT, "hint", "You took a hint"},
    {MS_UNRANKED_FLAGS, "flags", "You tested a flag"},
    {UINT8_MAX, "clock", "The time was lost"},
};

static const reason_t *find_reason(void)
{
    const reason_t *reason = reasons;
    while (!(ms_game.unranked & reason->bit))
        reason++;
    return reason;
}

static void draw(uint8_t row, uint8_t column, const char *text)
{
    line_begin();
    line_at(column);
    line_text(text);
    line_draw(row);
}

void notes_show_welcome(void) BANKED
{
    draw(STATUS_ROWS, 0, "A open      B flag");
    draw(STATUS_ROWS + 1, 0, "START new   SEL menu");
    line_begin();
    line_text(NO_RAM_NOTE);
    line_draw_accent(NOTE_ROWS);
    panel_resize(battery_has_ram ? NOTE_ROWS : NOTE_ROWS + 1, 1);
}

void notes_write_unranked(void)
{
    line_text("Unranked: ");
    line_text(find_reason()->word);
}

void notes_show_unranked(void) BANKED
{
    line_begin();
    notes_write_unranked();
    line_draw_accent(STATUS_ROWS);
    draw(STATUS_ROWS + 1, 1, find_reason()->sentence);
    panel_resize(NOTE_ROWS, 1);
}
