"""From a sheet to members: which column is what, what each row says, and whom it means."""
