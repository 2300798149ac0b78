"""The armor systems, one to a file. `ArmorClass` is their base class, and `registry` lists them."""
