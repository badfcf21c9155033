"""How quickly a person picks one of two buttons for one of two shapes."""
