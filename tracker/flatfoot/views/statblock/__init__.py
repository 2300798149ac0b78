"""What a stat block says, for the window and the printer to lay out."""
