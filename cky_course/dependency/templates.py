"""What the parser looks at. The templates extend those of Zhang and Nivre (2011).

"s0.c b0.w" is the coarse tag of the stack's top, together with the next word of the buffer.
Any change here changes the meaning of saved models.
"""

from cky_course.dependency.perceptron import read_templates

# A sentence is a table with a row for each word. These columns come from the input: the word, its
# lemma, coarse tag, fine tag and morphology, and a bit for each morphological feature.
INPUT_COLUMNS = ["w", "m", "c", "p", "f", "bits"]
# These change as arcs are made: its label, and on each side the number and the set of the labels
# of its dependents.
COLUMNS = [*INPUT_COLUMNS, "l", "nl", "nr", "sl", "sr"]

# The words in view. s: stack; b: buffer; h: head; d: dependent; l and r: the outermost dependent on
# the left and on the right; - and +: the neighbours in the sentence.
MOVE_VIEW = "s0 b0 s1 s2 b1 b2 b3 s0h s0hh s0l s0l2 s0r s0r2 b0l b0l2 s0- s0+ b0-"
LABEL_VIEW = "h d hh dl dl2 dr dr2 hl hl2 hr hr2 d- d+"
PAIR_FACTS = ["none", "distance", "agreement"]  # of the first two words in view

MOVE_TEXT = """
s0.w s0.p, s0.w, s0.p, s0.m s0.c, s0.c s0.f, b0.w b0.p, b0.w, b0.p, b0.m b0.c, b0.c b0.f,
b1.w b1.p, b1.w, b1.p, b2.w, b2.p, s1.m s1.c, s0.w s0.p b0.w b0.p, s0.m s0.c b0.m, s0.m b0.m b0.c,
s0.w s0.p b0.p, s0.p b0.w b0.p, s0.m b0.c, s0.c b0.m, s0.p b0.p, s0.c b0.c, b0.p b1.p,
s0.c s0.f b0.c b0.f, s0.c b0.c agreement, s0.c b0.c b1.w, b0.w b1.w, b0.w b1.c, b0.c b1.w,
b0.p b1.p b2.p, s0.p b0.p b1.p, s0h.p s0.p b0.p, s0.p s0l.p b0.p, s0.p s0r.p b0.p, s0.p b0.p b0l.p,
b0.c b1.c b2.c, s0.c b0.c b1.c, s0h.c s0.c b0.c, s0.c s0l.c b0.c, s0.c s0r.c b0.c, s0.c b0.c b0l.c,
s0.c b0.c b1.c b2.c, b0.c b1.c b2.c b3.c, s1.c s0.c b0.c, s1.p s0.p b0.p, s2.c s1.c s0.c b0.c,
s1.c s0.c b0.c b1.c, s1.c s1.l s0.l b0.c, s1.m s0.c b0.c, s1.m b0.m, s1.m b0l.w, s1.p b0.p b0.sl,
s0.w distance, s0.p distance, b0.w distance, b0.p distance, s0.p b0.p distance, s0.c b0.c distance,
s0.m s0.nr, s0.p s0.nr, s0.m s0.nl, s0.p s0.nl, b0.m b0.nl, b0.p b0.nl, s0h.m, s0h.p, s0.l, s0l.w,
s0l.p, s0l.l, s0r.w, s0r.p, s0r.l, b0l.w, b0l.p, b0l.l, s0hh.p, s0h.l, s0l2.w, s0l2.l, s0r2.l,
b0l2.w, b0l2.l, s0.c s0l.c s0l2.c, s0.c s0r.c s0r2.c, s0.c s0h.c s0hh.c, b0.c b0l.c b0l2.c,
s0.m s0.sr, s0.p s0.sr, s0.m s0.sl, s0.p s0.sl, b0.m b0.sl, b0.p b0.sl, s0.c s0.sl b0.c b0.sl,
s0.c s0.sr b0.c b0.sl, s0.c s0.l b0.c b0.sl, s0.c s0.l b0.p, s0.l b0.w, s0.p b0.p b0l.w,
s0.c s0l.w b0.c b0l.w, s0.m b0l.w, s0.m b0l.w b0.c, s0.c b0l.w b0.m, s0.m b0l.l b0.c,
s0.c s0l.w b0.c, s0.c s0r.w b0.c, s0.c b0.c b0l.w b0l2.w, s0-.c s0.c b0.c, s0.c s0+.c b0-.c b0.c,
s0.c b0-.c b0.c b1.c, s0-.w s0.c b0.c, s0.c b0-.w b0.c, s0.c s0+.w b0.c
"""
LABEL_TEXT = """
d.w, d.m d.c, d.p, d.c d.f, h.m h.c, h.p, h.c d.c, h.p d.p, h.c d.c distance, h.p d.p distance,
h.m d.c, h.m d.p distance, h.c d.m, h.c d.w distance, h.m d.m, h.c h.f d.c d.f, h.c d.c agreement,
h.c d.c d.sl, h.p d.p d.sl, h.c d.c d.sr, h.c d.c h.sl, h.p d.c h.sl, h.c d.c h.sr, h.m d.c d.sl,
h.c d.c dl.w, h.c d.c dl2.w, h.m dl.w, d.m dl.w, h.c d.c dr.p, h.c d.c hl.w, h.p d.c hl2.w,
h.p hl.m d.c, h.c d.c hr.l, h.c h.l d.c, hh.c h.c d.c, d-.c d.c d+.c, d-.w d.c, d.c d+.w, d.w d+.c,
d.w d-.c
"""


def facts_in(view: str) -> list[str]:
    return PAIR_FACTS + [f"{word}.{column}" for word in view.split() for column in COLUMNS]


MOVE_TEMPLATES = read_templates(MOVE_TEXT, facts_in(MOVE_VIEW))
LABEL_TEMPLATES = read_templates(LABEL_TEXT, facts_in(LABEL_VIEW))
