"""A whole campaign as one file: writing it, restoring it, and deleting what it keeps safe."""
