"""How fast a person cycles through what they hold in mind: in thought, or aloud."""
