"""The rules pages: each ruleset in words, around the tables of the rules package."""
