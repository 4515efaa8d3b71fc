"""The flags, reports and quirks of EVALB, compare.pl and the CoNLL-X tools, over our scorers."""
