"""The HTML report: one offline page in which to read and correct decisions."""

from .page import write_report

__all__ = ["write_report"]
