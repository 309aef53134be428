"""`python -m likewise` is the `likewise` command, for a clone in which it is not installed."""

from likewise.cli import main

main()
