"""The instructor's side of the course: releasing exercises, and grading what comes back.

`notebook` grades one file: `masters` says what is asked, `submission` and `program` find the
answers, `runner` has a `worker` run them in the `sandbox`, and `marking` turns the outcomes into
points. `classroom` does that for a whole class, and `gradescope` for one upload.
"""
