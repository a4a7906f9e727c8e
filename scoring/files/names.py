"""Names that are fit to show."""

from collections import Counter
from collections.abc import Sequence

from scoring.files.limits import MAX_LENGTHS
from scoring.files.text import clean, escape, find_email
from scoring.scores import AGGREGATE_NAMES


def public_names(typed: Sequence[str], numbers: Sequence[int]) -> list[str]:
    """A different name for each person. An address, or no name, becomes "Entrant <number>".

    >>> public_names(["Ann", "Ann", "a@example.org", "Community Prediction"], [1, 2, 3, 4])
    ['Ann', 'Ann (2)', 'Entrant 3', 'Community Prediction (2)']
    """
    reserved = {name.casefold() for name in AGGREGATE_NAMES.values()}
    wanted = [
        clean(escape(name)) if name.strip() and not find_email(name) else "" for name in typed
    ]
    # Typed names are served first, so that a made-up one never displaces them.
    owners = {name: person for person, name in reversed(list(enumerate(wanted))) if name}
    copies: Counter[str] = Counter()
    names = []
    for person, (name, number) in enumerate(zip(wanted, numbers, strict=True)):
        name = stem = name or f"Entrant {number}"
        while name.casefold() in reserved or owners.setdefault(name, person) != person:
            copies[stem] += 1
            suffix = f" ({copies[stem] + 1})"
            name = stem[: MAX_LENGTHS["name"] - len(suffix)] + suffix
        names.append(name)
    return names
