from fractions import Fraction

import pytest


@pytest.mark.parametrize(
    ("tick", "rate", "error"),
    [("ms_clock_tick", "59.7275", 0), ("ms_clock_tick_sgb", "61.168", 0.03)],
)
def test_the_clock_keeps_true_time_for_an_hour(core, tick, rate, error):
    core.clock.seconds = core.clock.parts = 0
    for frame in range(1, 215_100):
        getattr(core.c, tick)()
        if frame < 200 or frame % 997 == 0 or frame % 23891 == 0:
            counted = core.clock.seconds + Fraction(core.clock.parts, 23891)
            assert abs(counted - frame / Fraction(rate)) <= error
            assert 0 <= counted % 1 * 100 - core.c.ms_clock_hundredths() < 1.05


@pytest.mark.parametrize("parts", [0, 1, 23890])
def test_rounding_up_always_reaches_the_next_second(core, parts):
    core.clock.seconds, core.clock.parts = 7, parts
    core.c.ms_clock_round_up()
    assert (core.clock.seconds, core.clock.parts) == (8, 0)


@pytest.mark.parametrize("step", ["ms_clock_tick", "ms_clock_tick_sgb", "ms_clock_round_up"])
def test_the_clock_stops_rather_than_wraps(core, step):
    core.clock.seconds, core.clock.parts = 65534, 0
    for _ in range(200):
        getattr(core.c, step)()
    assert core.clock.seconds == 65535
