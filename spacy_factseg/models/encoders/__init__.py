"""The embedders of the two papers: transformers, Graph2Vec, and a GRU beside a CNN."""
