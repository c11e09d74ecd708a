/* Builds one line of text, left to right, and draws it. What passes the right edge is cut. */
#ifndef LINE_H
#define LINE_H

#include <stdint.h>

#define LINE_WIDTH 20

/* Starts a blank line, writing from column 1. */
void line_begin(void);
void line_at(uint8_t column);

void line_tile(uint8_t tile);
void line_text(const char *text);
void line_number(uint16_t number);

/* As 12.05. */
void line_decimal(uint16_t whole, uint8_t hundredths);

/* Moves what was written since line_begin or line_at to end one column from the right edge. */
void line_align_right(void);

/* Draws the line at that row of the text map. */
void line_draw(uint8_t row);
void line_draw_accent(uint8_t row);

#endif
