"""How often the verdict is wrong, on made-up samples run through the product's own engine.

    python benchmarks/error_rates.py [--samples 2000] [SCENARIO ...]

Prints a Markdown table, and exits with 1 if a cell misses its limit.
"""

import argparse
import os
import sys
import zlib
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import cache

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit, ndtr

from reportgen.analyses.prediction.basis import SMALL_EFFECT, basis_of
from reportgen.analyses.prediction.comparison import compare
from reportgen.analyses.prediction.pair import Pair
from reportgen.analyses.prediction.records import Obstacle
from reportgen.data.dataset import Categories, Dataset, Grouping, Measure
from reportgen.data.sample import samples
from reportgen.stats.dmod import resample
from reportgen.stats.gap import simultaneous
from reportgen.study.columns import Criterion, Score
from reportgen.study.model import Study

ALPHA, FALSE_RATE_LIMIT, COVERAGE_LIMIT, SMALL_BOOTSTRAP_LIMIT = 0.05, 0.07, 0.92, 0.90
SIZES = ((200, 15), (200, 50), (500, 150), (2000, 500))
BINARY_SIZES = ((400, 30), (400, 100), (2000, 500))
SCORE_DIFFERENCE, SLOPE, NOISE = 0.8, 0.4, 0.9165  # a validity of .4 within groups
REAL_GAP = 2  # thresholds
RATING_STEPS = np.array([-2.2, -1.5, -0.7, 0.3])  # 38% of the reference get the top rating
JOB_SHARES = np.array([[0.4, 0.3, 0.2, 0.1], [0.1, 0.2, 0.3, 0.4]])


def normal_scores(draw, focal):
    return draw.standard_normal(len(focal)) - SCORE_DIFFERENCE * focal


def normal_errors(draw, x, focal):
    return NOISE * draw.standard_normal(len(x))


def skewed(draw, size):
    return (draw.gamma(2, size=size) - 2) / 2**0.5


def passers(draw, focal):
    """Only those above the reference's median were selected."""
    scores = normal_scores(draw, focal)
    while (failed := scores < 0).any():
        scores[failed] = normal_scores(draw, focal[failed])
    return scores


@dataclass(frozen=True)
class Scenario:
    """`mean` is the expected criterion at a score, for a group that is shifted so far."""

    scores: Callable = normal_scores
    errors: Callable = normal_errors
    mean: Callable = lambda x, shift: SLOPE * x + shift
    criterion: Callable | None = None  # where it is not the mean plus an error
    linear: bool = True
    binary: bool = False
    jobs: bool = False


def pass_fail(level, slope):
    def chance(x, shift):
        return expit(level + slope * x + shift)

    def criterion(draw, x, shift):
        return (draw.random(len(x)) < chance(x, shift)).astype(float)

    return Scenario(mean=chance, criterion=criterion, binary=True)


SCENARIOS = {
    "equal variances": Scenario(),
    "focal variance doubled": Scenario(errors=lambda d, x, f: normal_errors(d, x, f) * 2 ** (f / 2)),
    "focal variance halved": Scenario(errors=lambda d, x, f: normal_errors(d, x, f) / 2 ** (f / 2)),
    "fan-shaped variance": Scenario(errors=lambda d, x, f: normal_errors(d, x, f) * np.exp(-0.3 * x)),
    "skew": Scenario(
        scores=lambda d, f: -skewed(d, len(f)) - SCORE_DIFFERENCE * f, errors=lambda d, x, f: -NOISE * skewed(d, len(x))
    ),
    "5-point with ceiling": Scenario(
        mean=lambda x, shift: 1 + ndtr(((SLOPE * x + shift)[:, None] - RATING_STEPS) / NOISE).sum(axis=1),
        criterion=lambda d, x, shift: 1.0 + np.searchsorted(RATING_STEPS, SLOPE * x + shift + normal_errors(d, x, 0)),
        linear=False,
    ),
    "shared curve": Scenario(mean=lambda x, shift: SLOPE * x - 0.12 * x**2 + shift, linear=False),
    "range restriction": Scenario(scores=passers),
    "pooled jobs": Scenario(jobs=True),
    "pass/fail": pass_fail(0.8, 0.8),
    "pass/fail, steep": pass_fail(1.0, 2.5),
    "pass/fail, 90% pass": pass_fail(2.5, 1.0),
}


def draw_people(scenario, sizes, shift, draw):
    focal = np.repeat([0, 1], sizes)
    x = scenario.scores(draw, focal)
    if scenario.criterion:
        return focal, x, scenario.criterion(draw, x, shift * focal)
    return focal, x, scenario.mean(x, shift * focal) + scenario.errors(draw, x, focal)


@cache
def population(name, sizes):
    """The reference's criterion SD, the focal scores, and the shift whose largest gap in range is one threshold."""
    scenario = SCENARIOS[name]
    focal, x, y = draw_people(
        scenario, [size * (1_000_000 // sum(sizes)) for size in sizes], 0, np.random.default_rng(0)
    )
    sd, grid = y[focal == 0].std(), np.linspace(*np.percentile(x, [5, 95]), 201)
    shift = brentq(lambda s: (scenario.mean(grid, s) - scenario.mean(grid, 0)).max() - SMALL_EFFECT * sd, 0, 5)
    return sd, x[focal == 1], shift


def draw_pair(scenario, sizes, shift, draw):
    focal, x, y = draw_people(scenario, sizes, shift, draw)
    by = None
    if scenario.jobs:
        # The focal group is concentrated in the jobs that are rated lowest.
        jobs = (draw.random(len(x))[:, None] > JOB_SHARES.cumsum(axis=1)[focal, :-1]).sum(axis=1)
        y, by = y - 0.4 * jobs, Categories("job", tuple("1234"), jobs)
    dataset = Dataset(
        Study.model_construct(),
        len(x),
        scores=(Measure("score", x, Score(column="score")),),
        criteria=(Measure("criterion", y, Criterion(column="criterion", success="1" if scenario.binary else None)),),
        groupings=(Grouping("group", ("A", "B"), focal, "A", reference_by_size=True),),
        by=by,
    )
    basis = basis_of(next(samples(dataset)), ALPHA)
    return basis if isinstance(basis, Obstacle) else Pair.of(basis, "B")


def at_no_gap(pair):
    """A false finding; and the classical procedure's: the omnibus test, and any Johnson-Neyman region."""
    return pair.judge(pair.basis.standard).verdict == "meaningful", pair.step_down(ALPHA).outcome != "none"


def at_threshold(pair):
    """A false clearance; and the classical reading of a test that is not significant."""
    return pair.judge(pair.basis.standard).underprediction_ruled_out, pair.step_down(ALPHA).outcome == "none"


def covers(pair, errors, true_gap):
    curve = pair.curve(errors)
    scores = np.linspace(*curve.overlap, 41)
    estimates, se = curve.at(scores)
    return (np.abs(estimates - true_gap(scores)) <= simultaneous(ALPHA, pair.df(errors)) * se).all()


def cell(task):
    name, sizes, count = task
    scenario = SCENARIOS[name]
    sd, focal_scores, shift = population(name, sizes)
    draw = np.random.default_rng([zlib.crc32(name.encode()), *sizes])

    def true_gap(scores):
        return scenario.mean(scores, REAL_GAP * shift) - scenario.mean(scores, 0)

    true_dmod = -true_gap(focal_scores).mean() / sd

    def at_real_gap(pair):
        drawn = [None if scenario.binary else resample(group, at) for at, group in enumerate(pair.lines.groups)]
        found = compare(pair, drawn)
        signed = getattr(found.dmod, "signed", None)
        detected = found.verdict == "meaningful", found.step_down.outcome != "none"
        bands = covers(pair, None, true_gap), covers(pair, "classical", true_gap)
        return *detected, *bands, bool(signed) and signed.low <= true_dmod <= signed.high

    rates = []
    for measure, thresholds in ((at_no_gap, 0), (at_threshold, 1), (at_real_gap, REAL_GAP)):
        pairs = (draw_pair(scenario, sizes, thresholds * shift, draw) for _ in range(count))
        rates += np.mean([measure(pair) for pair in pairs if isinstance(pair, Pair)], axis=0).tolist()
    return rates


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("scenarios", nargs="*", choices=list(SCENARIOS), metavar="SCENARIO")
    parser.add_argument("--samples", type=int, default=2000)
    parser.add_argument("--workers", type=int)
    options = parser.parse_args()
    names = options.scenarios or SCENARIOS
    tasks = [(n, sizes, options.samples) for n in names for sizes in (BINARY_SIZES if SCENARIOS[n].binary else SIZES)]
    print("| Scenario | Sizes | False finding | False clearance | Real gap found | Band covers | dMod covers |")
    print("|---|---|--:|--:|--:|--:|--:|")
    missed = False
    with ProcessPoolExecutor(options.workers) as pool:
        for (name, sizes, _), rates in zip(tasks, pool.map(cell, tasks), strict=True):
            finding, clearance, _, band, dmod = rates[::2]
            dmod_limit = SMALL_BOOTSTRAP_LIMIT if min(sizes) < 30 else COVERAGE_LIMIT
            short = SCENARIOS[name].linear and (band < COVERAGE_LIMIT or dmod < dmod_limit)
            missed |= (miss := max(finding, clearance) > FALSE_RATE_LIMIT or short)
            cells = [
                f"{100 * ours:.1f} ({100 * theirs:.1f})" for ours, theirs in zip(rates[:-1:2], rates[1::2], strict=True)
            ]
            print(
                f"| {name} | {sizes[0]:,}/{sizes[1]} | {' | '.join(cells)} | {100 * dmod:.1f} |{' MISSED' * miss}",
                flush=True,
            )
    return missed


if __name__ == "__main__":
    sys.exit(main())
