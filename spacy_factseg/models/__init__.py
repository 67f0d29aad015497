"""Thinc model builders and the torch modules under them."""
