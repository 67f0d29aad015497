"""The network that labels sentences: a context encoder, and heads."""
