"""One module a format.

A format with one decision a file has `read_into(decision, file)`. A table yields `RawRow`s.
"""
