"""Finite fields, with their elements written as the numbers from 0."""

from itertools import count


def prime_powers(number: int) -> list[tuple[int, int]]:
    """Each prime factor with its exponent."""
    factors = []
    for prime in count(2):
        if number == 1:
            break
        exponent = 0
        while number % prime == 0:
            number //= prime
            exponent += 1
        if exponent:
            factors.append((prime, exponent))
    return factors


def is_prime_power(number: int) -> bool:
    return number > 1 and len(prime_powers(number)) == 1


class FiniteField:
    """An element's digits, in the base of the prime, are the coefficients of a polynomial."""

    def __init__(self, order: int) -> None:
        [(self.prime, _exponent)] = prime_powers(order)
        self.order = order
        candidates = (self._powers_of_x(remainder) for remainder in range(1, order))
        self._powers = next(powers for powers in candidates if len(powers) == order - 1 and 0 not in powers)
        self.log = {element: exponent for exponent, element in enumerate(self._powers)}

    def add(self, a: int, b: int, times: int = 1) -> int:
        """`a` plus `b` taken a whole number of times."""
        total, place = 0, 1
        while a or b:
            total += (a + times * b) % self.prime * place
            a, b, place = a // self.prime, b // self.prime, place * self.prime
        return total

    def multiply(self, a: int, b: int) -> int:
        return self.power(self.log[a] + self.log[b]) if a and b else 0

    def power(self, exponent: int) -> int:
        """A power of the element that generates all the others but zero."""
        return self._powers[exponent % (self.order - 1)]

    def _powers_of_x(self, remainder: int) -> list[int]:
        """1, x, x², … until they come round, if x to the field's degree is taken to equal `remainder`."""
        powers = [1]
        while len(powers) < self.order:
            overflow, shifted = divmod(powers[-1] * self.prime, self.order)
            element = self.add(shifted, remainder, times=overflow)
            if element == 1:
                break
            powers.append(element)
        return powers
