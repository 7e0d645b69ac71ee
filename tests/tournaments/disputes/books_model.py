"""The rule book's arithmetic for Rounds scored by chips. It uses none of the product's code."""

from collections import Counter
from fractions import Fraction

SHARES = [50, 30, 20]


class ModelNight:
    def __init__(self, balances, buy_in, fee, added):
        self.balances, self.buy_in, self.fee, self.added = balances, buy_in, fee, added
        self.state, self.field, self.scores = "scheduled", [], Counter()
        self.disqualified, self.paid, self.holds = set(), {}, {}

    def enter(self, player):
        if self.state != "scheduled" or player in self.field or self.balances[player] < self.buy_in:
            return False
        self.field.append(player)
        self.balances[player] -= self.buy_in
        return True

    def cancel(self):
        if self.state not in ("scheduled", "running"):
            return False
        self.balances.update(dict.fromkeys(self.field, self.buy_in))
        self.state = "cancelled"
        return True

    def places(self):
        ranked = [player for player in self.field if player not in self.disqualified]
        return {p: 1 + sum(self.scores[other] > self.scores[p] for other in ranked) for p in ranked}

    def prizes(self):
        places, pool = self.places(), len(self.field) * (self.buy_in - self.fee) + self.added
        shares, sharing = SHARES[: len(places)], Counter(places.values())
        exact = {
            p: Fraction(pool * sum(shares[k - 1 : k - 1 + sharing[k]]), sum(shares) * sharing[k])
            for p, k in places.items()
        }
        prizes = Counter({p: int(amount) for p, amount in exact.items()})
        prizes.update(sorted(places, key=lambda p: (-(exact[p] % 1), places[p]))[: pool - prizes.total()])
        return prizes

    def held(self):
        return set().union(*self.holds.values())

    def pay(self):
        prizes, held = self.prizes(), self.held()
        owed = [p for p in self.field if p not in held and prizes[p] > self.paid.get(p, 0)]
        if self.state != "finished" or not owed:
            return False
        self.paid = {p: 0 for p in self.field if p not in held or not prizes[p]} | self.paid
        self.post_differences()
        return True

    def post_differences(self):
        prizes, held = self.prizes(), self.held()
        for player, had in self.paid.items():
            if player not in held or prizes[player] < had:
                self.balances[player] += prizes[player] - had
                self.paid[player] = prizes[player]
