"""Normalising typed names, e-mail addresses and phone numbers, so that they can be compared."""

import re
import unicodedata

INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f\xad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")
SAME_LETTERS = str.maketrans("ё’ʼ‐‑–—", "е''----")
LATIN = "a b v g d e zh z i i k l m n o p r s t u f kh ts ch sh shch - i - e iu ia"
TO_LATIN = str.maketrans(
    dict(zip("абвгдежзийклмнопрстуфхцчшщъыьэюя", LATIN.replace("-", "").split(" "), strict=True))
    | {"x": "ks", "y": "i", "j": "i", "w": "v", "'": ""}
)
EMAIL = re.compile(r"(?<![\w.+'-])\w[\w.+'-]*+@[\w-]++(?:\.[\w-]++)*\.[^\W\d]{2,}\b")
_DIGIT = r"(?:[ ().‐‑–-]{0,3}\d)"
# Ten digits or more, eight after a plus, or a local number that is written as one: 555-01-01, 555-0101.
PHONE = re.compile(rf"(?<![\d+])(?:\+{_DIGIT}{{8,15}}|\(?\d{_DIGIT}{{9,14}}|\d{{3}}-\d\d-?\d\d)(?!\d)")


def tidy(text: str) -> str:
    """One line with single spaces, and none of the invisible characters that copying and pasting leaves."""
    return " ".join(unicodedata.normalize("NFC", INVISIBLE.sub("", text)).split())


def fold(text: str) -> str:
    """The form in which names are compared. In Python, as SQLite folds the case of ASCII only."""
    return tidy(text).casefold().translate(SAME_LETTERS)


def in_latin_letters(text: str) -> str:
    """Rough, and with no accents: only for noticing that “Alexey” may be «Алексей»."""
    letters = unicodedata.normalize("NFKD", fold(text).translate(TO_LATIN))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def phone_key(phone: str) -> str:
    """The digits, with the Russian 8 900… and 900… the same as +7 900…; empty if too few for a number."""
    digits = re.sub(r"\D", "", phone)
    if not phone.lstrip().startswith("+"):
        digits = re.sub(r"^(?:8(?=\d{10}$)|(?=9\d{9}$))", "7", digits.removeprefix("00"))
    return digits if len(digits) >= 5 else ""


def any_case(word: str) -> str:
    """A case-insensitive regex for the word. The databases' own `iregex` may not fold Cyrillic."""
    return "".join(
        "[еЕёЁ]"
        if letter in "еЕёЁ"
        else f"[{letter.lower()}{letter.upper()}]"
        if letter.isalpha()
        else re.escape(letter)
        for letter in word
    )


def split_contacts(text: str) -> tuple[str, str, str]:
    """What is left of the text without any e-mail address or phone number, then the first of each."""
    rest = EMAIL.sub("", text)
    email, phone = EMAIL.search(text), PHONE.search(rest)
    if not (email or phone):
        return text, "", ""
    rest = re.sub(r"[<(\[] *[>)\]]|mailto:", "", PHONE.sub("", rest))
    return tidy(rest).strip(' ,;:/"-–—'), email[0] if email else "", phone[0] if phone else ""
