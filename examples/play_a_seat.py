"""Play one seat through Trikon's API, timidly, until the tournament ends. It needs only Python.

TRIKON_TOKEN=trikon_… python play_a_seat.py http://127.0.0.1:8000 TOURNAMENT_ID
"""

import json
import os
import sys
import time
import urllib.error
import urllib.request
import uuid

LIKED = ("look", "stand", "call", "show", "bet")
OVERTAKEN = ("stale", "timed_out", "paused", "not_your_turn", "not_seated")


class Refusal(Exception):
    """Its arguments are the error's code and message."""


def call(path, body=None):
    """GET, or with a body POST. A retry carries the same key, so nothing is done twice."""
    headers = {
        "Authorization": f"Bearer {os.environ['TRIKON_TOKEN']}",
        "Content-Type": "application/json",
        "Idempotency-Key": uuid.uuid4().hex,
    }
    data = None if body is None else json.dumps(body).encode()
    request = urllib.request.Request(f"{sys.argv[1].rstrip('/')}/api/v1/{path}", data, headers)
    for _attempt in range(60):
        try:
            with urllib.request.urlopen(request, timeout=10) as response:
                return json.loads(response.read() or "null")
        except urllib.error.HTTPError as error:
            if error.code < 500 and error.code != 429:
                problem = json.load(error)
                raise Refusal(problem["code"], problem["message"]) from None
        except OSError:
            pass
        time.sleep(1)
    sys.exit("The site does not answer.")


def choose(hand):
    legal = {offer["move"]: offer for offer in hand["legal_moves"]}
    name = next((name for name in LIKED if name in legal), hand["default_move"])
    return {"move": name, "amount": legal[name]["min_amount"]}


def take_turn(table_id, player_id):
    table = call(f"tables/{table_id}/")
    if any(seat["away"] and seat["player"]["id"] == player_id for seat in table["seats"]):
        call(f"tables/{table_id}/come-back/", {})
    elif table["hand"] and table["hand"]["legal_moves"]:
        made = call(f"tables/{table_id}/moves/", choose(table["hand"]) | {"version": table["version"]})
        print(f"Hand {table['hand']['number']}: {made['move']} {made['amount'] or ''}".rstrip(), flush=True)


def play(tournament_id):
    entry = call("entries/", {"tournament": tournament_id})
    while call(f"tournaments/{tournament_id}/")["status"] in ("scheduled", "running"):
        try:
            if table_id := call("me/")["table"]:
                take_turn(table_id, entry["player"]["id"])
        except Refusal as refusal:
            if refusal.args[0] not in OVERTAKEN:
                raise
        time.sleep(0.3)
    for row in call(f"tournaments/{tournament_id}/standings/?limit=10")["results"]:
        print(f"{row['place']}. {row['player']['name']}: {row['score']}")


if __name__ == "__main__":
    if len(sys.argv) != 3 or not sys.argv[2].isdecimal() or "TRIKON_TOKEN" not in os.environ:
        sys.exit(__doc__)
    try:
        play(int(sys.argv[2]))
    except Refusal as refusal:
        sys.exit(refusal.args[1])
