# Grading on macOS or Windows, with no network. docs/grading.md has the commands.
FROM python:3.15-slim
RUN apt-get update && apt-get install -y --no-install-recommends libseccomp2

# The solutions stay out of the image: your checkout is mounted on /course when it runs.
WORKDIR /source
COPY pyproject.toml hatch_build.py README.md LICENSE binder/requirements.txt ./
COPY cky_course cky_course
COPY cky_grader cky_grader
COPY notebooks notebooks
COPY exercises/checks exercises/checks
RUN sed -i 's/^-e //' requirements.txt && pip install --no-cache-dir -r requirements.txt

WORKDIR /course
ENV CKY_COURSE_DATA=/opt/corpora
RUN cky-course data fetch masc wsj-sample && python -m cky_course.warm_up
# Docker refuses namespaces, so this prepares the jail, which needs root.
RUN python -c "from cky_grader.sandbox.process import check_sandbox; check_sandbox()"
ENTRYPOINT ["cky-course"]
