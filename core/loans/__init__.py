"""The loan book: import, cohorts and the cohort graph."""
