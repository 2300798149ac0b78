"""Keyboards other than a PC's with QWERTY: the Mac's, and other layouts."""
