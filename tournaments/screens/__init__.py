"""The pages that put several features together: the hall, a bout, a tourney and the table screen."""
