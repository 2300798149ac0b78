"""The state of many fights, as arrays, and the tools that it is kept with."""
