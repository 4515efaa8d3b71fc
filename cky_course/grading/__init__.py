"""What a notebook calls to check an answer: `feedback.check` and `points.show_points`.

A question is a list of cases, which `questions` finds in `exercises/checks/`. `calling` runs the
student's function on one, with `plain` data in and out, while `delegation` watches for calls to the
reference implementations. `cases` judges what came back. The grader uses these same modules.
"""
