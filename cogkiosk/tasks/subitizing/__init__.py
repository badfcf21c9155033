"""The subitizing range: how many dots are seen at a glance, before counting starts."""
