"""Interactive views for notebooks: a file for each topic, with its picture and its controls."""
