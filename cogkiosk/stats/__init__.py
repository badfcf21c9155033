"""Statistics that several tests share."""
