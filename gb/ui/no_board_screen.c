#pragma bank 2

#include "input.h"
#include "menu.h"
#include "screens.h"

uint8_t no_board_screen(void) BANKED
{
    uint8_t event;
    menu_open("No guess");
    menu_text(3, "No board without");
    menu_text(4, "guesses was found.");
    menu_text(6, "A classic board");
    menu_text(7, "may need a guess.");
    menu_rule(14);
    menu_text(15, "A  play classic");
    menu_text(16, "B  back");
    do
        event = input_wait();
    while (event != J_A && event != J_B);
    return event == J_A ? MENU_NEW_GAME : MENU_BACK;
}
