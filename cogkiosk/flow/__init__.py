"""The state machine: which scene follows which."""
