"""Spell a paragraph's number as a word processor does."""

_ROMAN = (("c", 100), ("xc", 90), ("l", 50), ("xl", 40), ("x", 10), ("ix", 9), ("v", 5), ("iv", 4))


def spell(number: int, style: str) -> str:
    """`style` is Word's name, such as lowerLetter or upperRoman. Any other gives digits."""
    spelled = str(number)
    if style.endswith("Letter") and 0 < number < 400:
        spelled = chr(ord("a") + (number - 1) % 26) * ((number - 1) // 26 + 1)
    elif style.endswith("Roman") and 0 < number < 400:
        spelled = ""
        for letters, worth in (*_ROMAN, ("i", 1)):
            times, number = divmod(number, worth)
            spelled += letters * times
    return spelled.upper() if style.startswith("upper") else spelled
