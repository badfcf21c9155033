"""Simulated people take the tests through the real loop and scenes."""
