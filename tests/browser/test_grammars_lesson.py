"""The better-grammars lesson, as a student meets it."""

from playwright.sync_api import expect


def test_the_bench_keeps_earlier_runs(notebooks):
    notebooks.run("notebooks/06-better-grammars.ipynb")
    widget = notebooks.page.locator(".widget-vbox")
    expect(widget.locator("tbody tr")).to_have_count(6)  # the lesson's own comparisons
    widget.get_by_label("horizontal").select_option(label="None")
    expect(widget.locator("tr", has_text="▶")).to_contain_text("None")
    widget.get_by_label("rule smoothing").select_option(label="additive")
    expect(widget.locator("tr", has_text="▶")).to_contain_text("additive")
    expect(widget.locator("tbody tr")).to_have_count(7)
