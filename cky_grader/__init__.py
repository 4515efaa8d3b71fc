"""The instructor's side of the course: releasing exercises, and grading what comes back.

`notebook` grades one file. `masters` says what is asked, and `program` and `written` find the
answers. `marker` has a `runner` step a `worker` through the code, in the `sandbox`, and `marking`
turns the outcomes into points. `classroom` does that for a whole class, and `autograder` for one
upload to Gradescope.
"""
