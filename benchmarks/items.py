"""The item analysis on simulated people: false alarms, coverage of the plot's band, and speed.

python benchmarks/items.py [alarms|band|speed] [--samples N]
"""

import argparse
import time
from collections import Counter

import numpy as np

from reportgen.analyses.items.compute import compute
from reportgen.data.dataset import Dataset, Grouping, Numbers
from reportgen.records import Test
from reportgen.stats import cml
from reportgen.study.load import build_study

# Group sizes, items, top score, the focal group's shortfall in SDs, and how the items depart from the model.
CONDITIONS = [
    ((50, 50), 20, 1, 0, "none"),
    ((500, 50), 20, 1, 0, "none"),
    ((500, 50), 20, 1, 1, "none"),
    ((500, 50), 60, 1, 1, "none"),
    ((50, 50), 12, 4, 0, "none"),
    ((500, 50), 12, 4, 1, "none"),
    ((500, 500), 20, 1, 1, "none"),
    ((500, 50), 20, 1, 1, "two traits"),
    ((500, 50), 20, 1, 1, "unequal discrimination"),
    ((2000, 500), 20, 1, 1, "unequal discrimination"),
]


def simulate(rng, sizes, items, top, shortfall, misfit="none"):
    """Partial credit responses with the same item parameters in both groups, and the group codes."""
    codes = np.repeat([0, 1], sizes)
    domain = np.arange(items) % 2
    ability = (rng.normal(size=len(codes)) - shortfall * codes)[:, None]
    if misfit == "two traits":
        ability = ability + 0.5 * rng.normal(size=(len(codes), 2))[:, domain]
    slopes = np.where(domain, 0.7, 1.4) if misfit == "unequal discrimination" else 1
    distance = slopes * (ability - np.linspace(-1.5, 1.5, items))
    scores = np.arange(top + 1)
    logits = distance[:, :, None] * scores - 0.3 * (scores - top / 2) ** 2
    return (logits + rng.gumbel(size=logits.shape)).argmax(axis=2), codes


def dataset(responses, codes, model="interaction"):
    names = [f"Q{at}" for at in range(responses.shape[1])]
    table = {"domains": {"A": names[::2], "B": names[1::2]}, "model": model}
    study = build_study({"data": "unused.csv", "group": [{"column": "Group"}], "items": table})
    columns = {name: Numbers(name, column.astype(float)) for name, column in zip(names, responses.T, strict=True)}
    return Dataset(study, len(codes), groupings=(Grouping("Group", ("R", "F"), codes, "R", False),), items=columns)


def alarms(samples):
    print("groups, items, top score, shortfall, misfit: percent of samples")
    for condition in CONDITIONS:
        rng, seen = np.random.default_rng(8), Counter()
        for _ in range(samples):
            (found,) = compute(dataset(*simulate(rng, *condition), model="rasch"))[0].comparisons
            seen["profile test"] += found.profile.test.p < 0.05
            seen["profile finding"] += found.profile_verdict in ("detected", "small")
            seen["DIF test"] += isinstance(found.dif, Test) and found.dif.p < 0.05
            seen["DIF finding"] += found.dif_verdict == "detected"
            seen["unsettled"] += "unsettled" in (found.profile_verdict, found.dif_verdict)
            seen["no DIF fit"] += not isinstance(found.dif, Test)
        print(*condition, {name: round(100 * hits / samples, 1) for name, hits in seen.items()}, flush=True)


def band(samples):
    for size, items, top in ((50, 20, 1), (500, 20, 1), (50, 12, 4)):
        rng, covered, failed = np.random.default_rng(8), [], 0
        truth = compute(dataset(*simulate(rng, (200_000, 10), items, top, 0), model="rasch"))[0].groups[0].path
        for _ in range(samples):
            (found,) = compute(dataset(*simulate(rng, (500, size), items, top, 0)))
            if not isinstance(paths := found.groups[1].paths, dict):
                failed += 1
            elif len(paths["A"].band) == len(truth):
                covered += [e[0] <= a <= e[1] for (a, _), e in zip(truth[:-1], paths["A"].band, strict=False) if e]
        print(f"{size} people, {items} items scored 0 to {top}: {np.mean(covered):.1%} covered, {failed} fits failed")


def timed(function, *arguments, **options):
    start = time.process_time()
    result = function(*arguments, **options)
    return result, f"{time.process_time() - start:.2f} s"


def speed(_):
    for people, items, top in ((1000, 60, 1), (10_000, 60, 1), (100_000, 60, 1), (2000, 200, 1), (2000, 60, 4)):
        responses, codes = simulate(np.random.default_rng(8), (people * 4 // 5, people // 5), items, top, 0.5)
        counts, tallying = timed(cml.tally, responses.astype(np.uint8, order="F"), np.full(items, top))
        fitting, whole = timed(cml.fit, counts, interaction=True)[1], timed(compute, dataset(responses, codes))[1]
        print(f"{people:,} x {items} (0 to {top}): tally {tallying}, one fit {fitting}, whole analysis {whole}")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (alarms, band, speed)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", nargs="?", choices=parts)
    parser.add_argument("--samples", type=int, default=1000)
    options = parser.parse_args()
    for name in [options.part] if options.part else parts:
        parts[name](options.samples)
