"""Writes stored runs in any format."""
