#include "display.h"
#include "screens.h"
#include "session.h"
#include "sound.h"

void main(void)
{
    display_init();
    sound_init();
    session_load();
    title_screen();
    play_screen();
}
