"""The rules' answers for each state of an actor and a target, kept as tables that NumPy can look up."""
