#include "display.h"
#include "screens.h"
#include "session.h"

void main(void)
{
    display_init();
    session_load();
    title_screen();
    play_screen();
}
