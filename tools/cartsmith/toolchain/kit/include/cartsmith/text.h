/* Draws the lines of a `text` asset, at once or a letter a frame. See docs/guide/text.md.
 *
 *     const cs_text_box_t talk = CS_TEXT_BOX(lines, CS_TEXT_WINDOW, 1, 1, 128);
 *
 *     cs_text_set_language(CS_TEXT(lines), lines_LANGUAGE_fr);
 *     cs_text_fill_string(lines_FILL_name, hero.name);
 *     cs_text_start(&talk, lines_hello);
 *     for (;;) {
 *         vsync();
 *         uint8_t state = cs_text_step();
 *         if (!pressed(J_A)) continue;
 *         if (state == CS_TEXT_MORE) cs_text_finish_page();
 *         else if (state == CS_TEXT_PAGE_FULL) cs_text_next_page();
 *         else break;
 *     }
 *
 * Each function switches to the text's ROM banks and back, so it can be called from any bank. All
 * are safe with the screen on. Set LCDC_REG first, since it decides where tiles and maps are.
 * VBK_REG must be 0. Do not call them from an interrupt.
 */
#ifndef CARTSMITH_TEXT_H
#define CARTSMITH_TEXT_H

#include <stdint.h>

/* Stands for two arguments: the bank and the address of the asset `name`. */
#define CS_TEXT(name) BANK(name), name

#define CS_TEXT_BACKGROUND 0
#define CS_TEXT_WINDOW 1

/* Where an asset's lines are drawn. It covers NAME_COLUMNS by NAME_ROWS cells of the map, and owns
 * NAME_TILE_COUNT tiles. Boxes that are on the screen together need tiles of their own.
 * A function copies the box, so it may be a constant, a local, or changed between calls. */
typedef struct cs_text_box_t {
    uint8_t bank;
    const uint8_t *text;
    uint8_t layer; /* CS_TEXT_BACKGROUND or CS_TEXT_WINDOW */
    uint8_t x, y;  /* the top left cell, as for set_bkg_tile_xy */
    uint8_t first_tile;
    uint8_t ink, paper; /* two different colours, from 0 to 3 */
    uint8_t attributes; /* on a CGB: the palette, and any other bits of a cell's attributes */
} cs_text_box_t;

/* Initializers of a cs_text_box_t. The first draws in colour 3 on colour 0, with attributes 0. */
#define CS_TEXT_BOX(name, layer, x, y, first_tile)                                                 \
    CS_TEXT_BOX_COLORED(name, layer, x, y, first_tile, 3, 0, 0)
/* clang-format off */
#define CS_TEXT_BOX_COLORED(name, layer, x, y, first_tile, ink, paper, attributes)                 \
    {CS_TEXT(name), layer, x, y, first_tile, ink, paper, attributes}
/* clang-format on */

/* cs_text_set_language(CS_TEXT(lines), lines_LANGUAGE_fr) chooses the language of every asset, by
 * its name. An asset uses its first language until then, or if it lacks that one. A line that has
 * begun keeps its language. */
void cs_text_set_language(uint8_t bank, const uint8_t *text, uint8_t language);

/* Replaces all that the box shows with the first page of `line`, such as lines_hello. It does not
 * flicker, and does not disturb a line that is being typed in another box. */
void cs_text_draw(const cs_text_box_t *box, uint16_t line);

/* Leaves only paper in the box. So does drawing or starting NAME_NONE. */
void cs_text_clear(const cs_text_box_t *box);

/* ---- A letter at a time. One line is typed at once. ---- */

#define CS_TEXT_DONE 0      /* the line has ended, or none was started */
#define CS_TEXT_MORE 1      /* this page has more */
#define CS_TEXT_PAGE_FULL 2 /* the line goes on after cs_text_next_page */

/* Clears the box, and makes `line` the one that is typed. */
void cs_text_start(const cs_text_box_t *box, uint16_t line);

/* Draws a letter and returns CS_TEXT_MORE, or draws nothing and returns one of the other two.
 * A space and a line break count as letters, and so do the start and the end of a filled-in value.
 */
uint8_t cs_text_step(void);

/* Draws the rest of the page at once. Returns CS_TEXT_PAGE_FULL or CS_TEXT_DONE. */
uint8_t cs_text_finish_page(void);

/* If the page is full, clears the box for the next one. */
void cs_text_next_page(void);

/* ---- Placeholders. `placeholder` is NAME_FILL_gold for the {gold} of the asset NAME. ----
 *
 * It keeps its value until it is filled again, and shows nothing before it has one. A value that is
 * wider than the placeholder's room is cut after its last whole letter. */

/* `string` is UTF-8. It is not copied, so it must last while lines that show it are drawn. If it is
 * in a ROM bank, that bank must be in view now. */
void cs_text_fill_string(uint8_t *placeholder, const char *string);

void cs_text_fill_number(uint8_t *placeholder, uint16_t number);

/* cs_text_fill_line(lines_FILL_item, CS_TEXT(things), things_sword) shows a line of any asset, in
 * that asset's font, and in whichever language is set when it is drawn. */
void cs_text_fill_line(uint8_t *placeholder, uint8_t bank, const uint8_t *text, uint16_t line);

#endif
