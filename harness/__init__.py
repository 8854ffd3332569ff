"""What both the tests and the benchmarks use, so that neither imports the other."""
