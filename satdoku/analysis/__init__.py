"""Questions asked through solvers."""
