"""Other forms of a training text: layouts, the thesis's normalisation, and PLSDA."""
