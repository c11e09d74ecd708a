import pytest

from minesweeper.model.random import Random


@pytest.mark.parametrize("bound", [1, 2, 3, 255, 256, 257, 1024, 2432])
def test_core_and_model_draw_alike_and_as_often(core, bound):
    for seed in range(0, 1 << 32, 0x07654321):
        model = Random(seed)
        core.c.ms_random_seed(seed)
        for _ in range(10):
            assert core.c.ms_random_below(bound) == model.below(bound), seed
        assert core.c.ms_random_next() == model.next(), seed
