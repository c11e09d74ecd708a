import random
from functools import cache

import pytest

from cartsmith.codegen.compression.zx0 import compress_zx0
from tests.cartsmith.codegen.samples import sample

FARTHEST = 32_640


def unpack(packed):
    stream, bits, data, distance = iter(packed), [], bytearray(), 1

    def bit():
        if not bits:
            bits.extend(map(int, f"{next(stream):08b}"))
        return bits.pop(0)

    def number(inverted=0):
        value = 1
        while not bit():
            value = value * 2 + (bit() ^ inverted)
        return value

    def repeat(count):
        assert distance <= len(data)
        for _ in range(count):
            data.append(data[-distance])

    while True:
        data.extend(next(stream) for _ in range(number()))
        if not bit():
            repeat(number())
            if not bit():
                continue
        while (high := number(inverted=1)) != 256:
            low = next(stream)
            bits.insert(0, low & 1)
            distance = high * 128 - low // 2
            repeat(number() + 1)
            if not bit():
                break
        else:
            assert not list(stream)
            return data


def least_size(data):
    """By trying every block at every place. For up to 128 bytes, so that HIGH is always 1."""

    def gamma(number):
        return 2 * number.bit_length() - 1

    def lengths(at, distance):
        length = 0
        while at + length < len(data) and data[at + length] == data[at + length - distance]:
            length += 1
            yield length

    @cache
    def from_new_distance(at):
        sizes = [18] * (at == len(data))
        for distance in range(1, at + 1):
            longer = [n for n in lengths(at, distance) if n > 1]
            sizes += [9 + gamma(n - 1) + after_match(at + n, distance) for n in longer]
        return min(sizes, default=1e9)

    @cache
    def after_literals(at, distance):
        same = [1 + gamma(n) + after_match(at + n, distance) for n in lengths(at, distance)]
        return min([from_new_distance(at), *same])

    @cache
    def after_match(at, distance):
        counts = range(1, len(data) - at + 1)
        literals = [1 + gamma(n) + 8 * n + after_literals(at + n, distance) for n in counts]
        return min([from_new_distance(at), *literals])

    return -(-(after_match(0, 1) - 1) // 8)


def of_few_values(seed, size):
    chance = random.Random(seed)
    return bytes(chance.choices(range(chance.choice([2, 3, 5, 12])), k=size))


def test_round_trips():
    for seed in range(1, 60):
        for data in (sample(seed, seed * 15), of_few_values(seed, seed * 3)):
            assert unpack(compress_zx0(data)) == data


def test_no_encoding_of_a_short_text_is_shorter():
    for seed in range(40):
        data = of_few_values(seed, 1 + seed)
        assert len(compress_zx0(data)) == least_size(data), seed


@pytest.mark.parametrize("distance", [128, 129, 384, 385, FARTHEST, FARTHEST + 1])
def test_a_match_reaches_as_far_as_the_format_allows(distance):
    noise = random.Random(1).randbytes(distance)
    packed = compress_zx0(noise + noise[:100])
    assert unpack(packed) == noise + noise[:100]
    assert (len(packed) < distance + 20) == (distance <= FARTHEST)


def test_noise_is_one_block_of_literals():
    assert len(compress_zx0(random.Random(1).randbytes(5760))) == 5760 + 6


def test_the_bytes_are_those_of_gbdk():
    """These are from gbcompress 4.5.0, with --alg=zx0."""
    data = b"abcabcabd abd" + bytes(200) + b"abcabcabd"
    assert compress_zx0(data).hex() == "78616263fa8e6420f8bc00fe0536560d5556"
