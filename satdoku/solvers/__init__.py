"""The backends, behind one small protocol."""
