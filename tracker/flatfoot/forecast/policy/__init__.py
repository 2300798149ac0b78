"""What a forecast assumes: who takes part, what each does on its turn, and what is guessed or left out."""
