"""From raw or labelled decisions to training examples."""
