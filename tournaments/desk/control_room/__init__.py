"""The one live page from which a tournament is run, and the pages behind its buttons."""
