"""One self-contained HTML page about a build: memory maps, assets and screenshots."""

from cartsmith.report.page import render_report

__all__ = ["render_report"]
