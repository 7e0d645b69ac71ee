"""Starting and stopping Trikon with no terminal: `trikon open`, and the shortcut that runs it."""
