"""Showing boards. No solver runs here."""
