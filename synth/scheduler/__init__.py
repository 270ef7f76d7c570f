"""Reorders and respills a straight-line vector function of Jasmin (docs/scheduler.md)."""
