/* The title, the adventure and its ending, again and again. */
#include <cartsmith/fade.h>
#include <cartsmith/map.h>
#include <cartsmith/text.h>
#include <cartsmith/tiles.h>

#include "panel.h"
#include "player.h"
#include "room.h"
#include "screen.h"
#include "state.h"

#include "ending.h"
#include "labels.h"
#include "lines.h"
#include "shine.h"
#include "title.h"

static const cs_map_t title_picture = CS_MAP(title), ending_picture = CS_MAP(ending);

uint8_t is_playing;

static void show_picture(const cs_map_t *picture)
{
    cs_fade_out(CS_FADE_WHITE, 2 * FADE_FRAMES);
    cs_tiles_stop();
    hide_sprites_range(0, MAX_HARDWARE_SPRITES);
    cs_viewport_set(0, 0, SCREENWIDTH, DIALOGUE_TOP);
    cs_map_load(picture);
    cs_map_draw(0, 0);
    panel_show_frame();
    screen_next_frame();
    cs_fade_in(2 * FADE_FRAMES);
}

static void set_language(uint8_t language)
{
    state.language = language % lines_LANGUAGE_COUNT;
    cs_text_set_language(CS_TEXT(lines), state.language);
}

static void choose_game(void)
{
    uint8_t has_save = state_load(), chosen = 0;

    set_language(state.language);
    while ((chosen = panel_choose(labels_play, labels_language, chosen)))
        set_language(state.language + 1);
    if (has_save && panel_choose(labels_go_on, labels_new_game, 0))
        state_reset();
}

static void play(void)
{
    lamp_is_lit = 0;
    player_facing = DOWN;
    room_enter();
    is_playing = 1;
    while (!lamp_is_lit) {
        room_play();
        if (!state.health) {
            state.health = FULL_HEALTH;
            room_enter();
            room_say(lines_fainted);
        }
    }
    is_playing = 0;
}

void main(void)
{
    screen_start();
    panel_start();
    for (;;) {
        show_picture(&title_picture);
        choose_game();
        play();
        cs_sound_play(BANK(shine), shine);
        show_picture(&ending_picture);
        panel_say(lines_the_end);
    }
}
