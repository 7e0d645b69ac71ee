"""Calling the API with a token, and holding every answer to the schema."""

import json
import uuid
from functools import cache

from django.test import Client
from jsonschema import Draft202012Validator

from league.players.models import Player
from league.players.sign_in import login_for
from tournaments.api.schema import openapi
from tournaments.api.tokens import make_token

ROOT = "/api/v1/"


@cache
def closed_schema():
    """The schema, with no field allowed but those that it lists."""
    schema = json.loads(json.dumps(openapi()))
    for shape in schema["components"]["schemas"].values():
        shape["additionalProperties"] = False
    return schema


def operations():
    paths = closed_schema()["paths"]
    return [(path, method, about) for path, methods in paths.items() for method, about in methods.items()]


def operation_of(response):
    """Its entry in the schema, or None for an address or a method that has none."""
    route = response.resolver_match.route.replace("<int:", "{").replace(">", "}")
    return closed_schema()["paths"].get(f"/{route}", {}).get(response.request["REQUEST_METHOD"].lower())


def hold_to_the_schema(response):
    shape = {"$ref": "#/components/schemas/Error"}
    if about := operation_of(response):
        if response.status_code == 204:
            assert "204" in about["responses"]
            return
        shape = about["responses"][str(response.status_code)]["content"]["application/json"]["schema"]
    Draft202012Validator(shape | {"components": closed_schema()["components"]}).validate(response.json())


class Caller:
    """`who` is a login, a player, or None for a visitor."""

    def __init__(self, who=None, **token_options):
        user = login_for(who) if isinstance(who, Player) else who
        self.token, self.secret = make_token(user, "Test", **token_options, by=None) if user else (None, "")
        self.headers = {"Authorization": f"Bearer {self.secret}"} if user else {}
        self.client = Client(enforce_csrf_checks=True)

    def send(self, method, path, body=None, key=None, **options):
        """A new key, unless one is given. Bytes go as they are."""
        headers = self.headers | {"Idempotency-Key": uuid.uuid4().hex if key is None else key}
        data = body if isinstance(body, bytes) else "" if body is None else json.dumps(body)
        options = {"content_type": "application/json", "headers": headers} | options
        response = self.client.generic(method.upper(), ROOT + path, data, **options)
        hold_to_the_schema(response)
        return response

    def ok(self, method, path, body=None, **options):
        response = self.send(method, path, body, **options)
        assert response.status_code < 300, response.json()
        return response.json() if response.content else None

    def get(self, path):
        return self.ok("get", path)

    def post(self, path, body=None, **options):
        return self.ok("post", path, body, **options)

    def rows(self, path):
        return self.get(path)["results"]

    def refusal(self, method, path, body=None, **options):
        response = self.send(method, path, body, **options)
        assert response.status_code >= 400, response.content
        return response.status_code, response.json()["code"]
