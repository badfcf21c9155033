"""How quickly a person follows some arrows while ignoring others that disagree."""
