"""The pages of whoever rules: a referee at the desk, or a named member on the public site."""
