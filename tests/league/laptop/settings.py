"""A laptop whose networks are those in the file `networks.json`, so that they can all be on loopback."""

import json

from league.live import networks
from league.site import environment
from league.site.settings import *  # noqa: F403


def listed_networks():
    listed = json.loads((environment.home().parent / "networks.json").read_text())
    return [networks.OwnNetwork(networks.NetworkKind.WIFI, *pair) for pair in listed.items()]


networks.own_networks = listed_networks
