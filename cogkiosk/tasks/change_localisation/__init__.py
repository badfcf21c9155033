"""Visual memory capacity, from which of six squares changed its colour."""
