/* Does what the test asks, from a switchable bank, with the screen on and a busy timer. */
#pragma bank 3
#include <cartsmith/text.h>
#include <gbdk/platform.h>

#include "hanzi.h"
#include "sevens.h"
#include "talk.h"
#include "things.h"

enum { IDLE, DRAW, CLEAR, START, STEP, FINISH, NEXT, LANGUAGE, FILL, FILL_FROM_ROM, LCD };

const cs_text_box_t boxes[] = {
    CS_TEXT_BOX(talk, CS_TEXT_BACKGROUND, 0, 0, 0),
    CS_TEXT_BOX(things, CS_TEXT_BACKGROUND, 0, 0, 0),
    CS_TEXT_BOX(hanzi, CS_TEXT_BACKGROUND, 0, 0, 0),
    CS_TEXT_BOX(sevens, CS_TEXT_BACKGROUND, 0, 0, 0),
};

cs_text_box_t box;
char name[40];
volatile uint8_t job, which, result, bank_after;
volatile uint16_t number, gold;

void work(void) BANKED
{
    box.bank = boxes[which].bank;
    box.text = boxes[which].text;
    if (job == DRAW) {
        cs_text_draw(&box, number);
    } else if (job == CLEAR) {
        cs_text_clear(&box);
    } else if (job == START) {
        cs_text_start(&box, number);
    } else if (job == STEP) {
        for (uint8_t n = number; n; n--)
            result = cs_text_step();
    } else if (job == FINISH) {
        result = cs_text_finish_page();
    } else if (job == NEXT) {
        cs_text_next_page();
    } else if (job == LANGUAGE) {
        cs_text_set_language(CS_TEXT(talk), number);
    } else if (job == FILL) {
        cs_text_fill_string(talk_FILL_name, name);
        cs_text_fill_string(sevens_FILL_name, name);
        cs_text_fill_number(talk_FILL_gold, gold);
        cs_text_fill_number(things_FILL_count, gold / 1000);
        cs_text_fill_line(talk_FILL_item, CS_TEXT(things), number);
        cs_text_fill_line(hanzi_FILL_item, CS_TEXT(talk), number);
    } else if (job == FILL_FROM_ROM) {
        cs_text_fill_string(talk_FILL_name, "in rom");
        cs_text_fill_line(talk_FILL_item, CS_TEXT(hanzi), number);
    } else {
        LCDC_REG = number;
    }
    bank_after = CURRENT_BANK;
    job = IDLE;
}
