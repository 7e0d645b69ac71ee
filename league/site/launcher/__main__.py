"""What a shortcut runs: `pythonw -m league.site.launcher`, with the options of `trikon open`."""

from league.site.launcher.window import run_with_window

run_with_window()
