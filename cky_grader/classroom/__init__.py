"""Grading a whole class. Start at `grade`, which calls the rest in order.

`submissions` finds the notebooks and `runs` has each one marked. `grades` picks one for each
student and adds the instructor's `marks`. `exports` and `pages` write the outcome.
"""
