"""Grading a whole class. Start at `grade`, which calls the rest in order.

`submissions` finds the notebooks, `roster` adds those of earlier downloads, and `runs` has each one
marked. `grades` picks one for each student and adds the instructor's `marks`. `exports` and `pages`
give the outcome, and `folder` writes it. `upgrade` opens a folder of the format before this one.
"""
