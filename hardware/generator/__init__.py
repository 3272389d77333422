"""Writes the core's microcode and tables, which are committed in rtl/generated."""
