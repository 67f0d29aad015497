"""Measures pipelines against labelled decisions."""
