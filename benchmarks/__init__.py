"""Question sets, baselines, timing and the scripts that fit weights. Not in the wheel."""
