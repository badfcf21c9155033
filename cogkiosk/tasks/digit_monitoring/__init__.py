"""Visual digit monitoring: press whenever the last three digits were even, odd, even."""
