"""One self-contained HTML page about a build: memory maps, assets, screenshots and a profile."""

from cartsmith.project.plan import Plan

__all__ = ["render_report"]


def render_report(plan: Plan) -> str:
    """The page for a plan that has been built."""
    # Every doit run imports this package, and must not pay for Jinja2, Pillow and the emulator.
    from cartsmith.report.page import render_page

    return render_page(plan)
