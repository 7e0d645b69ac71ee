"""Bots play over HTTP while the site's parts are killed. Run it with `make faults`."""
