"""The club, its members, their logins and the staff's roles."""
