#!/usr/bin/env python
from league.site.cli import main

if __name__ == "__main__":
    main()
