"""One question over many puzzles: chunks, executors, resuming."""
