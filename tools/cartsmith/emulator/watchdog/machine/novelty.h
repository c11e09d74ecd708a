/* Tells the fuzzer what is new: code that runs, and values that variables take. Each of these has a
 * byte of `notes`. The host marks it UNSEEN, and the machine clears that and lists the byte. */
#include "machine.h"

enum { MAX_NEWS = 1 << 16 };
/* The next row is for the middle bits of a word, so that each step through a level is new. */
enum { HAS_WORD_ROW = 0x8000 };

/* No save state holds this. binding.py mirrors it. */
typedef struct {
    uint32_t news_count, news[MAX_NEWS];
    uint32_t watched_end;
    /* For each byte of WRAM below `watched_end`: its row of values in `notes`, or 0 for none. */
    uint16_t rows[WRAM_BANKS * WRAM_BANK_SIZE];
    uint8_t last_values[WRAM_BANKS * WRAM_BANK_SIZE];
} Novelty;

static Novelty novelty;

static void see(uint32_t note)
{
    if (notes[note] & UNSEEN && novelty.news_count < MAX_NEWS) {
        notes[note] &= ~UNSEEN;
        novelty.news[novelty.news_count++] = note;
    }
}

/* Comes at the end of each frame. */
static void see_values(const Machine *m)
{
    for (unsigned start = 0; start < novelty.watched_end; start += sizeof(uint64_t)) {
        uint64_t now, before;
        memcpy(&now, m->p.wram + start, sizeof now);
        memcpy(&before, novelty.last_values + start, sizeof before);
        if (now == before)
            continue;
        memcpy(novelty.last_values + start, &now, sizeof now);
        for (unsigned at = start; at < start + sizeof now; at++) {
            unsigned row = novelty.rows[at] & ~HAS_WORD_ROW;
            if (!row || !(m->p.wram_marks[at] & WRITTEN)) /* Noise is no news. */
                continue;
            see(FIRST_VALUE + row * 256 + m->p.wram[at]);
            if (novelty.rows[at] & HAS_WORD_ROW)
                see(FIRST_VALUE + (row + 1) * 256 +
                    (m->p.wram[at + 1] % 16 * 16 | m->p.wram[at] / 16));
        }
    }
}
