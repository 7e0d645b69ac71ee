"""The staff's desk: its frame, and the pages for the club itself."""
