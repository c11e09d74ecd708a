#include "display.h"
#include "input.h"
#include "screens.h"
#include "session.h"

void main(void)
{
    display_init();
    setjmp(input_reset_point);
    /* A reset comes back here, and like the power switch keeps only what was saved. */
    clock_running = 0;
    display_stop();
    session_load();
    title_screen();
    play_screen();
}
