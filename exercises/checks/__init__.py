"""The public cases and hints of each exercise.

An exercise's module has `QUESTIONS`, which maps names to functions that make cases, and
`REFERENCES`, the dotted names of whatever would do the student's work for them. The question
"cky-binarise" is `cky.QUESTIONS["binarise"]`. That name is also the `grade_id` of the cell that
checks it, and the points are in that cell's metadata.
"""
