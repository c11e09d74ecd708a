/* delay(0) counts down from 65,536 ms. */
#include "results.h"
#include <gb/gb.h>

void main(void)
{
    wait_vbl_done();
    uint16_t start = sys_time;
    delay(260);
    RESULT(sys_time - start, 15);

    /* The test runs on for a few frames, and would see the result below. */
    FINISH();
    delay(0);
    RESULT(1, 0);
}
