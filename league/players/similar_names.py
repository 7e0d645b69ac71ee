"""Fuzzy search for names, which allows for typos, short forms, word order and either alphabet."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations

from league.spelling import in_latin_letters

MAX_WORDS = 6


def name_words(name: str) -> list[str]:
    return re.findall(r"\w+", in_latin_letters(name))[:MAX_WORDS]


def _typos(word: str) -> set[str]:
    """The word, and the word less each letter. Two words that differ by one typo share one of these."""
    if len(word) < 3 or not word.isalpha():
        return {word}
    return {word, *(word[:at] + word[at + 1 :] for at in range(len(word) < 5, len(word)))}


def words_alike(one: str, other: str) -> bool:
    """The same word, but for a typo, or cut short as in “Alex” or an initial."""
    is_cut = (one + other).isalpha() and (one.startswith(other) or other.startswith(one))
    return is_cut or not _typos(one).isdisjoint(_typos(other))


class SimilarNames:
    """Finds names of which each word is like a word of the given one, or the other way round."""

    def __init__(self, names: Sequence[str]) -> None:
        self._words = [name_words(name) for name in names]
        self._by_key: defaultdict[str, set[int]] = defaultdict(set)
        self._near: dict[str, set[int]] = {}
        self._of_one_word = {at for at, words in enumerate(self._words) if len(self._whole(words)) < 2}
        for at, words in enumerate(self._words):
            for key in (key for word in self._whole(words) for key in self._keys(word)):
                self._by_key[key].add(at)

    @staticmethod
    def _whole(words: list[str]) -> list[str]:
        return [word for word in words if len(word) > 1 or word.isdigit()]

    @staticmethod
    def _keys(word: str) -> set[str]:
        return _typos(word) | ({f"{word[:3]}*"} if word.isalpha() else set())

    def _with_word(self, word: str) -> set[int]:
        if word not in self._near:
            self._near[word] = set().union(*(self._by_key.get(key, ()) for key in self._keys(word)))
        return self._near[word]

    def find(self, name: str) -> Iterator[int]:
        """The indexes of the similar names."""
        words = name_words(name)
        near = [self._with_word(word) for word in self._whole(words)]
        pairs = combinations([*near, self._of_one_word], 2)
        found = near[0] if len(near) == 1 else set().union(*(one & other for one, other in pairs))
        return (at for at in sorted(found) if _words_pair_up(words, self._words[at]))


def _words_pair_up(one: list[str], other: list[str]) -> bool:
    shorter, longer = sorted((one, other), key=len)
    left = sorted(longer, key=len, reverse=True)
    for word in sorted(shorter, key=len, reverse=True):
        partner = word if word in left else next((each for each in left if words_alike(word, each)), None)
        if partner is None:
            return False
        left.remove(partner)
    return True
