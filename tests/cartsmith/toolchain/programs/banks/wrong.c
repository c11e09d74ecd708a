/* Each line that is wrong ends with the check's name: after `maybe`, if it is only a warning. */
#pragma bank 1
#include "banks.h"
#include <gb/metasprites.h>

void forgotten(void);
void forgotten_in_bank_0(void);
void forgotten_with_argument(uint8_t n);

void calls(void) { plain(); seen++; }                               /* plain-call */
void calls_last(void) { plain(); }                                  /* plain-call */
static void calls_if(void) { if (seen) plain(); seen = 2; }         /* plain-call */
void (*const by_pointer)(void) = calls_if;
void forgets(void) { forgotten(); }                                 /* missing-banked */
void forgets_harmlessly(void) { forgotten_in_bank_0(); }            /* maybe missing-banked */
void forgets_an_argument(void) { forgotten_with_argument(1); }      /* missing-banked */

void calls_in_a_switch(uint8_t n)
{
    switch (n) {
    case 0: seen = 3; break;
    case 1: seen += 8; break;
    case 2: buffer[1] = 1; break;
    case 3: plain(); break;                                         /* plain-call */
    case 4: buffer[2] = 9; break;
    case 5: kept++; break;
    case 6: kept = 0; break;
    case 7: seen <<= 1; break;
    }
    buffer[0]++;
}

/* A switch whose table holds addresses. */
void calls_in_a_table(void) NAKED                                   /* plain-call */
{
    __asm__("ld hl, #1$\n ld a, (hl+)\n ld h, (hl)\n ld l, a\n jp (hl)\n"
            "1$: .dw 2$, 3$\n2$: ret\n3$: call _plain\n ret");
}

void calls_after_a_pointer(uint8_t (*other)(uint8_t, uint8_t) OLDCALL)
{
    seen = other(seen, 2);
    plain();                                                        /* plain-call */
}

uint8_t reads(void) { return far[2]; }                              /* far-read */
uint8_t reads_by_index(uint8_t n) { return far[n]; }                /* far-read */
uint8_t reads_a_grid(uint8_t x, uint8_t y) { return far[y * seen + x]; } /* far-read */
uint16_t reads_a_field(uint8_t n) { return things[n].size; }        /* far-read */
uint8_t reads_either(void) { return *(seen ? far : buffer); }       /* far-read */
void reads_in_a_loop(void) { for (uint8_t i = 0; i < 9; i++) buffer[i] ^= far[i]; } /* far-read */
void walks(void) { for (const char *at = text; *at; at++) seen += *at; } /* far-read */
void types(void) { for (const char *at = text; seen; ) { vsync(); seen = *at++; } } /* far-read */
void animates(void) { move_metasprite((const metasprite_t *)far, 0, 0, 8, 8); } /* far-read */
void copies_a_struct(Thing *to) { *to = things[1]; }                /* far-read */
void loads(void) { set_bkg_data(0, 2, far); }                       /* far-read */
void draws(void) { set_bkg_tiles(0, 0, 2, seen, far + seen); }      /* far-read */
void copies(void) { memcpy(buffer, far, seen); seen = 0; }          /* far-read */
void copies_text(void) { strcpy((char *)buffer, text); }            /* far-read */
void measures(void) { seen = strlen(text); }                        /* far-read */
void lets_a_helper_read(void) { seen = sum(far, 3); }               /* far-read */
void lets_a_helper_load(void) { load_tiles(far); }                  /* far-read */

void switches(uint8_t bank) { SWITCH_ROM(bank); }                   /* maybe self-switch */
void switches_by_name(void) { SWITCH_ROM(BANK(far)); seen++; }      /* self-switch */
void switches_by_number(void) { *(volatile uint8_t *)0x2000 = 2; }  /* self-switch */
void switches_and_back(uint8_t n) { uint8_t was = CURRENT_BANK; SWITCH_ROM(n); seen++; SWITCH_ROM(was); } /* maybe self-switch */
void lets_a_helper_switch(void) { go_to(2); seen++; }               /* maybe self-switch */
void is_left_behind(void) { load_and_stay(BANK(far), far); seen++; } /* maybe self-switch */

static void handler(void) { seen++; }
void installs_its_own(void) { add_TIM(handler); }                   /* maybe banked-handler */
void installs_another(void) { CRITICAL { add_VBL(plain); } }        /* maybe banked-handler */

static const uint8_t mine[] = {1, 2};
void passes_its_own(void) { seen = first_of(mine); }                /* far-argument */
void passes_a_string(void) { say(3, "near"); }                      /* far-argument */
void passes_it_to_bank_0(void) { seen = first_in_bank_0(far); }     /* far-argument */
void passes_it_to_a_chooser(void) { either_way(1, mine); }          /* maybe far-argument */

static void reads_at_any_time(void) NONBANKED { seen = mine[seen]; } /* maybe handler-bank */
static void calls_at_any_time(void) NONBANKED { plain(); }          /* maybe handler-bank */
static void stays(void) NONBANKED { SWITCH_ROM(BANK(far)); plain(); } /* maybe handler-bank */
void installs_more(void) { add_LCD(reads_at_any_time); add_TIM(calls_at_any_time); add_JOY(stays); }

/* These can work. */
void runs_from_ram(void) { plain(); seen = 1; }                     /* maybe plain-call */
void switches_from_ram(void) { SWITCH_ROM(2); seen++; }             /* maybe self-switch */
void copies_code(void) { memcpy(buffer, (void *)runs_from_ram, 9); kept = (void *)switches_from_ram; }
void asks_first(void) { if (CURRENT_BANK == BANK(far)) plain(); }   /* maybe plain-call */
void switches_to_0(void) { SWITCH_ROM(0); seen++; }                 /* maybe self-switch */
void overshoots(void) NONBANKED { SWITCH_ROM(8); seen++; }          /* maybe no-bank */
