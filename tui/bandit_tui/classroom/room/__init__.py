"""A class's rules, records and codes. No screens and no connections."""
