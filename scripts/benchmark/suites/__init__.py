"""One module a suite, each with a `run(bench)` that checks answers, times and prints a table."""
