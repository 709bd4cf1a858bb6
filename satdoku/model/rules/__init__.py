"""The variant rules. Each says itself twice, in `holds` and in `lower`."""
