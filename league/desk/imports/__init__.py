"""The pages that import a sheet: a list of members, past nights or opening points."""
