"""A short seeded run of the fuzzer, with what must hold in every frame of every game."""


def the_board_fits_the_grid(console):
    assert console.value("ms_width") <= 32 and console.value("ms_height") <= 32


def test_the_fuzzer_finds_nothing(fuzz):
    assert len(fuzz(the_board_fits_the_grid, frames=40_000).reached) > 8_000
