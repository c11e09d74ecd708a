"""The "small fast chaotic" generator in its 16-bit form (sfc16)."""

WORD = 1 << 16
SEED_FILLER = 0x4D53
WARM_UP_ROUNDS = 12
MAX_DRAWS = 16


class Random:
    def __init__(self, seed: int) -> None:
        self.b, self.a = divmod(seed, WORD)
        self.c = SEED_FILLER
        self.counter = 1
        for _ in range(WARM_UP_ROUNDS):
            self.next()

    def next(self) -> int:
        result = (self.a + self.b + self.counter) % WORD
        self.counter += 1
        self.a = self.b ^ (self.b >> 5)
        self.b = self.c * 9 % WORD
        self.c = ((self.c << 6 | self.c >> 10) + result) % WORD
        return result

    def below(self, bound: int) -> int:
        """Draws again while too large. To bound the time, the last draw is folded into range."""
        span = 1 << (bound - 1).bit_length()
        for _ in range(MAX_DRAWS):
            drawn = self.next() % span
            if drawn < bound:
                return drawn
        return drawn - bound
