"""Pages and commands for staff that span the apps below."""
