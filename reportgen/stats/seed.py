"""The one seed behind all resampling. Every report prints it."""

SEED = 1968
