"""Trains pipelines, for the project workflow and for `factseg adapt`."""
