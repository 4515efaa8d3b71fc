"""Grammars whose symbols have hidden subcategories, learned by splitting and merging."""
