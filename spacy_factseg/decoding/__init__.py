"""From sentence probabilities to sections: pure functions on arrays."""
