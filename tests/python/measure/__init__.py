"""Measures how often inarow reads ordinary files rightly, on files made from a seed with a known truth.

A seed gives a `Recipe` (recipes.py), then its rows (rows.py), then a `Case`: a file, the flags that a user
would have to give, and what must come out (cases.py). trial.py runs a binary on it, and report.py counts.
"""
