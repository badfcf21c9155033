"""The time that a change of rule costs, with a cue on every trial."""
