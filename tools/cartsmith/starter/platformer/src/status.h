/* The line of text at the foot of the screen. It is the window, so it does not scroll. */
#ifndef STATUS_H
#define STATUS_H

#include <stdint.h>

void status_start(void);

/* Shows the text at the left, and a number of up to two digits at the right. */
void status_show(const char *text, uint8_t number);
void status_set_number(uint8_t number);

#endif
