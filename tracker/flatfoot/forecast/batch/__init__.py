"""Plays thousands of fights at once in NumPy, to the same figures as `stepwise`.

It follows the same plans. It holds no formula for a defense, a crit, a soak or a condition: the first time that a
question comes up, the ordinary rules answer it for one fight, and the answer is kept for all that are alike.
"""
