"""Where labels come from: headings, fields of a row, or files of labelled sentences."""
