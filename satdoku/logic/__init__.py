"""Goal check, propagation, and the techniques that a person uses. No solver runs here."""
