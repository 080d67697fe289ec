"""Times inarow beside its peers. Run it with `scripts/bench`."""
