"""What an import has to say about all that it did not carry over as it was."""

from dataclasses import dataclass, field

_LONGEST_SUBJECT = 100
_SUBJECTS_SHOWN = 4


@dataclass
class Notes:
    """Each holds subjects by reason. `needless` are flags and commands that lose nothing."""

    warnings: dict[str, dict[str, None]] = field(default_factory=dict)
    needless: dict[str, dict[str, None]] = field(default_factory=dict)

    def warn(self, subject: object, reason: str) -> None:
        self.warnings.setdefault(reason, {})[str(subject)] = None

    def drop(self, subject: object, reason: str) -> None:
        self.needless.setdefault(reason, {})[str(subject)] = None

    def add(self, other: "Notes") -> None:
        for mine, theirs in ((self.warnings, other.warnings), (self.needless, other.needless)):
            for reason, subjects in theirs.items():
                mine.setdefault(reason, {}).update(subjects)


def sentences(subjects_by_reason: dict[str, dict[str, None]]) -> list[str]:
    return [f"{_listed(list(each))}: {reason}" for reason, each in subjects_by_reason.items()]


def _listed(subjects: list[str]) -> str:
    """Every flag is named. Of files and commands, the first few stand for the rest."""
    if all(subject.startswith("-") for subject in subjects):
        return " ".join(map(_printable, subjects))
    shown = [
        _printable(each if len(each) <= _LONGEST_SUBJECT else f"{each[:_LONGEST_SUBJECT]}...")
        for each in subjects[:_SUBJECTS_SHOWN]
    ]
    more = len(subjects) - len(shown)
    return ", ".join(shown) + (f" and {more} more" if more else "")


def _printable(text: str) -> str:
    return "".join(each if each.isprintable() else "?" for each in text)
