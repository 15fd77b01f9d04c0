"""Characters as virtual tabletops save them. Each file becomes one row of a table."""
