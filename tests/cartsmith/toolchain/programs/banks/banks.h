#include <gb/gb.h>
#include <string.h>

typedef struct {
    uint8_t kind;
    uint16_t size;
    const uint8_t *data;
} Thing;

extern uint8_t seen, buffer[16];
extern const uint8_t *kept;

BANKREF_EXTERN(far)
extern const uint8_t far[64];
extern const Thing things[4];
extern const char text[];
void plain(void);
uint8_t banked(uint8_t n) BANKED;
uint8_t first_of(const uint8_t *data) BANKED;
uint8_t first_in_bank_0(const uint8_t *data) BANKED;
void say(uint8_t line, const char *words) BANKED;
void either_way(uint8_t bank, const uint8_t *data) BANKED;
void keep_far(const uint8_t *data) BANKED;
uint8_t peek_far(uint8_t bank, const uint8_t *data) BANKED;

uint8_t peek(uint8_t bank, const uint8_t *data);
uint8_t peek_by_helper(uint8_t bank, const uint8_t *data);
uint8_t sum(const uint8_t *data, uint8_t count);
void load_tiles(const uint8_t *data);
void keep(const uint8_t *data);
void go_to(uint8_t bank);
void load_and_stay(uint8_t bank, const uint8_t *data);
