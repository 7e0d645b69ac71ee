"""Bank: up to three players against a banker. See docs/rules/bank.md."""
