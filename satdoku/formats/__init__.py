"""Text to puzzle, and back. No solver runs here."""
