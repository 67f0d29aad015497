"""One module a format.

A format with one decision a file has `read_into(decision, data)`. A table yields `RawRow`s.
"""
