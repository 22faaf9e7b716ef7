"""Labels that are cut short, but stay different."""

from collections import Counter
from collections.abc import Sequence
from os.path import commonprefix

from bandit_tui.ui.text import fit


def fit_apart(labels: Sequence[str], width: int) -> list[str]:
    """Cut each label to `width` cells. Those that would look alike keep the part that differs."""
    cuts = [fit(label, width) for label in labels]
    if len(set(cuts)) == len(cuts):
        return cuts
    kept = []
    for label, cut in zip(labels, cuts, strict=True):
        alike = {other for other, its in zip(labels, cuts, strict=True) if its == cut}
        if len(alike) > 1:
            shared = commonprefix(list(alike))  # noqa: RUF071 - these are not paths
            start = max(shared.rfind(mark) for mark in " =:,/(") + 1
            if len(shared) - start >= width // 2 - 1:  # the whole word would hide the difference
                start = len(shared)
            ending = fit(label[start:], width // 2 + 1)
            cut = fit(label, width - len(ending)) + ending
        kept.append(cut)
    counts = Counter(kept)
    return [
        fit(cut, width - len(f" #{place}")) + f" #{place}" if counts[cut] > 1 else cut
        for place, cut in enumerate(kept, 1)
    ]
