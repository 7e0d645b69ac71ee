"""Naming addresses. `"lobby:season_file season csv"` is a URL's name and then its arguments.

An argument is looked up among the sample club's things, and otherwise stands for itself.
"""

from django.urls import get_resolver, reverse


def path_of(address, things):
    address, mark, query = address.partition("?")
    name, *arguments = address.split()
    return reverse(name, args=[things.get(word, word) for word in arguments]) + mark + query.format(**things)


def name_of(address):
    return address.partition("?")[0].split()[0]


def routes(patterns=None, route="", namespace=""):
    """Every (route, name) that the site answers. One with no name is known by its route."""
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        whole = route + str(pattern.pattern)
        if hasattr(pattern, "url_patterns"):
            inner = f"{namespace}{pattern.namespace}:" if pattern.namespace else namespace
            yield from routes(pattern.url_patterns, whole, inner)
        else:
            yield whole, namespace + pattern.name if pattern.name else whole
