"""Enough French morphology to put a synonym in the place of a word. The rules are approximate."""

import re

_FEMININE_NOUN = re.compile(
    r"(?:ion|té|tié|aison|deur|leur|ueur|e)$|^(?:loi|fin|part|cour|main|foi)$"
)
_MASCULINE_NOUN = re.compile(
    r"(?:(?<!\bp)(?<!\bim)age|[eè]ge|ige|isme|[èêo]me|aire(?<!affaire)|oire(?<!histoire)|ice(?<!ustice)"
    r"(?<!trice)(?<!police)|cile|[cpb]le|dre|mbre(?<!chambre)|[iâè]tre|iste|compte|acte|texte|terme"
    r"|doute|reste|risque|groupe|type|monde|homme|juge|comité|côté|traité|arrêté)$"
)
# The first ending that fits is used.
_FEMININE_ENDINGS = (
    ("e", "e"), ("eau", "elle"), ("er", "ère"), ("ieux", "ieuse"), ("eux", "euse"),
    ("faux", "fausse"), ("doux", "douce"), ("oux", "ouse"), ("rieur", "rieure"), ("jeur", "jeure"),
    ("neur", "neure"), ("teur", "trice"), ("eur", "euse"), ("f", "ve"), ("el", "elle"),
    ("eil", "eille"), ("nul", "nulle"), ("en", "enne"), ("on", "onne"), ("plet", "plète"),
    ("cret", "crète"), ("et", "ette"), ("ic", "ique"), ("anc", "anche"), ("g", "gue"),
    ("bas", "basse"), ("gros", "grosse"), ("", "e"),
)  # fmt: skip
_PLURAL_ENDINGS = (
    ("s", "s"), ("x", "x"), ("z", "z"), ("al", "aux"), ("bail", "baux"), ("vail", "vaux"),
    ("au", "aux"), ("eu", "eux"), ("", "s"),
)  # fmt: skip
# The words of a phrase that agree: those before its first preposition.
_HEAD = re.compile(r".*?(?=[ -](?:d'|(?:de|du|des|à|au|aux|en|par|pour|sans|sur)[ -])|$)")
_VOWEL = re.compile(
    r"[aeiouàâéèêîïôœ]|h(?!aut|aus|as[ai]|ont|ors|all|and|ang|ain|arc|éros|iér|uit)"
)

# What comes before a singular: (masculine, feminine, masculine at a vowel, feminine at a vowel).
_DETERMINERS = (
    ("du ", "de la ", "de l'", "de l'"),
    ("au ", "à la ", "à l'", "à l'"),
    ("le ", "la ", "l'", "l'"),
    ("un ", "une ", "un ", "une "),
    ("aucun ", "aucune ", "aucun ", "aucune "),
    ("ce ", "cette ", "cet ", "cette "),
    ("mon ", "ma ", "mon ", "mon "),
    ("son ", "sa ", "son ", "son "),
    ("de ", "de ", "d'", "d'"),
    ("que ", "que ", "qu'", "qu'"),
)
_FORMS = {form: row for row in _DETERMINERS for form in row}
_DETERMINER = re.compile(
    rf"(?<![\w-])(?:{'|'.join(_FORMS)})$".replace("'", "['’]"), flags=re.IGNORECASE
)
_LONGEST_DETERMINER = max(map(len, _FORMS))


def is_feminine(noun: str) -> bool:
    """A guess from the ending, since a wordnet gives no gender."""
    head = noun.split()[0]
    return bool(_FEMININE_NOUN.search(head)) and not _MASCULINE_NOUN.search(head)


def feminine(adjective: str) -> str:
    return _inflect(adjective, _FEMININE_ENDINGS)


def plural(lemma: str) -> str:
    return _inflect(lemma, _PLURAL_ENDINGS)


def _inflect(phrase: str, endings: tuple[tuple[str, str], ...]) -> str:
    def inflect(word: str) -> str:
        old, new = next(pair for pair in endings if word.endswith(pair[0]))
        return word.removesuffix(old) + new

    return _HEAD.sub(lambda head: " ".join(map(inflect, head[0].split())), phrase, count=1)


def cased_like(model: str, word: str) -> str:
    if model.isupper() and sum(map(str.isalpha, model)) > 1:
        return word.upper()
    return word[0].upper() + word[1:] if model[0].isupper() else word


def agree_determiner(text: str, start: int, word: str, is_feminine: bool) -> tuple[int, str]:
    """Where the determiner that ends at `start` begins, and its form before `word`."""
    found = _DETERMINER.search(text, max(start - _LONGEST_DETERMINER, 0), start)
    if not found:
        return start, ""
    row = _FORMS[found[0].lower().replace("’", "'")]
    form = row[2 * bool(_VOWEL.match(word.lower())) + is_feminine]
    return found.start(), cased_like(found[0], form.replace("'", "’" if "’" in text else "'"))
