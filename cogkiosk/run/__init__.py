"""What a test is, and how its trials are queued, played and recorded."""
