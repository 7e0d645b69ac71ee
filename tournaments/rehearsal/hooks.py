from league import hooks
from tournaments.rehearsal import demo

hooks.prepare_demo.register(demo.prepare)
