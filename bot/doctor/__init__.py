"""The checks behind `munshi doctor`. Each fault comes with its fix."""
