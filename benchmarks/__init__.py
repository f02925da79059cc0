"""Speed and scale, measured beside the peers. Run `python -m benchmarks --help`."""
