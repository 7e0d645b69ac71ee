"""The staff's desk: its frame, and the pages and commands for the club itself."""
