"""The small embedder: bags of hashed features, with no pretrained weights."""
