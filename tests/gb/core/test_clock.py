from fractions import Fraction

FRAME = 1 / Fraction("59.7275")


def test_the_clock_keeps_true_time_for_an_hour(core):
    core.clock.seconds = core.clock.parts = 0
    for frame in range(1, 215_100):
        core.c.ms_clock_tick()
        if frame < 200 or frame % 997 == 0 or frame % 23891 == 0:
            exact = frame * FRAME
            assert core.clock.seconds == int(exact)
            assert 0 <= exact % 1 * 100 - core.c.ms_clock_hundredths() < 1.05


def test_the_clock_stops_rather_than_wraps(core):
    core.clock.seconds, core.clock.parts = 65534, 0
    for _ in range(200):
        core.c.ms_clock_tick()
    assert core.clock.seconds == 65535
