"""Run a pipeline over files: in this process, in workers or on Ray."""

from .run import Job, extract_files
from .summary import Summary

__all__ = ["Job", "Summary", "extract_files"]
