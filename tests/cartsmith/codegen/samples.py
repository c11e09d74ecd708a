"""Data to compress."""

import random


def sample(seed, size):
    """Runs, pairs, repeats and noise, of lengths on both sides of each format's limits."""
    chance, data = random.Random(seed), b""
    while len(data) < size:
        count = chance.choice([1, 2, 3, 4, 5, 9, 63, 64, 65, 127, 128, 130])
        start = chance.randrange(len(data) + 1)
        runs = [chance.randbytes(1) * count, chance.randbytes(2) * count]
        noise = [chance.randbytes(count), bytes(chance.choices(b"\0\1", k=count))]
        data += chance.choice([*runs, *noise, data[start : start + count]])
    return data[:size]
