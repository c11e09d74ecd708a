"""Stores many runs of bytes in one, letting the end of one run be the start of the next."""

from collections.abc import Iterable


def overlapped(runs: Iterable[bytes]) -> bytes:
    """Bytes in which every run can be found. It joins the runs that overlap most first."""
    # Each chain of joined runs is kept under the number of its first run.
    chains: dict[int, bytes] = {}
    for run in sorted(dict.fromkeys(runs), key=len, reverse=True):
        if not any(run in longer for longer in chains.values()):
            chains[len(chains)] = run
    for size in range(max(map(len, chains.values()), default=0) - 1, 0, -1):
        starting_with: dict[bytes, list[int]] = {}
        for number, chain in chains.items():
            starting_with.setdefault(chain[:size], []).append(number)
        for number in list(chains):
            while number in chains and len(chains[number]) >= size:
                followers = starting_with.get(chains[number][-size:], [])
                follower = next((other for other in followers if other != number), None)
                if follower is None:
                    break
                followers.remove(follower)
                chains[number] += chains.pop(follower)[size:]
    return b"".join(chains.values())
